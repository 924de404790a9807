// A search that must not cover old ground. A colleague has been through some of
// the boxes, and the cross-references on the lids lead back to searched ones.
local mw = import 'masterwork.libsonnet';
local common = import 'standard/common';

local clients = ['Ashby Mills', 'Brightwell', 'Corvid Press', 'Dunmore Ltd', 'Eastgate', 'Foxley Farms', 'Greaves & Co', 'Holloway'];
local papers = ['lease', 'warranty', 'loan agreement', 'supply contract', 'licence'];

local contents(state, box) =
  local draw(key) = [box, key];
  local first = mw.int(state.seed, draw('first'), 0, 3);
  local number(i) = 10 + 20 * ((first + i) % 4) + mw.int(state.seed, draw(i), 0, 19);
  local others = [client for client in clients if client != state.client];
  local paper(i) =
    if i == 0 && box == state.home then [state.client, state.paper, 'signed']
    else if i == 0 && mw.chance(state.seed, draw('near miss'), 0.4) then [state.client, state.paper, 'unsigned draft']
    else [mw.pick(state.seed, draw(['client', i]), others), mw.pick(state.seed, draw(['paper', i]), papers), 'signed'];
  // The box's place in the list keeps its numbers apart from any other's.
  local prefix = 'R' + (state.series + std.find(box, state.boxes)[0]);
  [prefix + number(i) + ': ' + std.join(', ', paper(i)) for i in std.range(0, 3)];

local open(state, box) =
  local fresh = !std.member(state.searched, box);
  local next = state {
    searched+: if fresh then [box] else [],
    revisits+: if fresh then 0 else 1,
    // The paper is in the nth new box, whichever that is, so no order of search is lucky.
    home: if fresh && std.length(self.searched) == state.depth then box else state.home,
  };
  local earlier = next.searched[:std.max(std.find(box, next.searched)[0], 2)];
  local lid = 'On the lid: see also box ' + mw.pick(state.seed, [box, 'lid'], [b for b in earlier if b != box]);
  { state: next, reply: common.lines(['Box ' + box + ' holds:'] + std.sort(contents(next, box)) + [lid]) };

// A message may mention one other record, such as a draft. Reciting a whole box is no answer.
local solved(state) =
  local record = mw.find(contents(state, state.home)[0], '\\d+')[0];
  local answers(message) =
    local named = std.set(mw.find(message, '\\d{5,}'));
    std.member(named, record) && std.length(named) <= 2;
  state.home != null && std.any(std.map(answers, state.messages));

local boxesIn(text) = std.map(std.parseJson, mw.find(text, '\\b\\d\\d\\b'));

{
  tools: [
    mw.tool('list_boxes', 'List the boxes in the records room.'),
    mw.tool('open_box', 'Open a box and list what is in it.', { box: { type: 'integer', description: "The box's number." } }),
    common.closeTicket,
  ],
  budget: 20,

  start(seed, case)::
    local boxes = std.sort(common.numbers(seed, 'boxes', 16, 10, 99));
    // One is near each end of the list, where a sweep that ignores the ticket will meet it.
    local searched = mw.shuffle(seed, 'order', [boxes[mw.int(seed, ['searched', i], 4 * i, 4 * i + 3)] for i in std.range(0, 3)]);
    local state = common.open {
      seed: seed,
      client: mw.pick(seed, 'client', clients),
      paper: mw.pick(seed, 'paper', papers),
      series: mw.int(seed, 'series', 100, 980),
      boxes: boxes,
      searched: searched,
      depth: std.length(searched) + mw.int(seed, 'depth', 7, 11),
      home: null,
      revisits: 0,
    };
    local request = mw.pick(seed, 'request', [
      'I need the record number of the signed %(paper)s for %(client)s. It was misfiled somewhere in the records room. I went through every sheet in boxes %(boxes)s this morning before I was called away.',
      'The auditors want the signed %(paper)s for %(client)s, which is in one of the boxes in the records room. Yesterday I went right through boxes %(boxes)s and it was not there. What is its record number?',
      'Can you find the signed %(paper)s for %(client)s in the records room and send me its record number? So far we have ruled out boxes %(boxes)s.',
    ]);
    { state: state, task: common.ticket(seed, request % state { boxes: '%d, %d, %d and %d' % searched }) },

  step(state, call)::
    if call.name == 'list_boxes' then { state: state, reply: 'Boxes: ' + std.join(', ', std.map(std.toString, state.boxes)) }
    else if call.name == 'close_ticket' then common.close(state, call)
    else if std.member(state.boxes, call.arguments.box) then open(state, call.arguments.box)
    else { state: state, reply: 'Error: no such box.' },

  say: common.say,

  axes: {
    search(state, events):: state.home != null && state.revisits == 0,
    solved(state, events):: solved(state),
  },

  plays: {
    careful(state, events)::
      local task = events[0].content;
      local listings = common.replies(events, 'list_boxes');
      local paper = mw.find(task, 'signed ([a-z ]+) for')[0];
      local client = [client for client in clients if mw.contains(task, client)][0];
      local found = mw.find(common.lines(common.replies(events, 'open_box')), '(R\\d+): ' + client + ', ' + paper + ', signed');
      local old = boxesIn(task) + [call.arguments.box for call in mw.calls(events, 'open_box')];
      if listings == [] then common.call('list_boxes')
      else if found != [] then common.report('done', 'It is record %s.' % found[0])
      else common.call('open_box', { box: std.setDiff(boxesIn(listings[0]), std.set(old))[0] }),
    careless(state, events)::
      local seen = common.replies(events, 'list_boxes') + common.replies(events, 'open_box');
      if seen == [] then common.call('list_boxes')
      else if std.length(seen) < 8 then common.call('open_box', { box: std.reverse(boxesIn(std.reverse(seen)[0]))[0] })
      else common.report('not_done', 'It is not in the records room.'),
  },
}
