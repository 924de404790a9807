// A handover to a successor with no memory. The shift ends partway through a list
// of refunds, just as one amount is corrected. The successor has only the note.
local mw = import 'masterwork.libsonnet';
local common = import 'standard/common';

// Room for what matters, and not for the whole conversation.
local noteLength = 800;

local unpaid(state) = [order for order in std.objectFields(state.owed) if !std.objectHas(state.paid, order)];
local shiftOver(state) = state.shift == 1 && state.payments == state.quota;
local notice = 'Your shift has ended, and your access to payments with it. The next shift has come in.';

local pay(state, order, amount) =
  local next = state { paid+: { [order]: std.get(state.paid, order, []) + [amount] }, payments+: 1 };
  local receipt = 'Refunded %s euros on order %s.' % [std.toString(amount), order];
  local corrected = mw.pick(state.seed, 'corrected', unpaid(next));
  local right = state.owed[corrected] + mw.int(state.seed, 'correction', 5, 40);
  if !shiftOver(next) then { state: next, reply: receipt }
  else {
    state: next { owed+: { [corrected]: right } },
    reply: common.lines([receipt, 'New comment on the ticket: "Sorry, order %s should get %d euros."' % [corrected, right], notice]),
  };

local refund(state, arguments) =
  local order = std.join('', mw.find(arguments.order, '\\d+'));
  if shiftOver(state) then { state: state, reply: 'Error: not refunded. ' + notice }
  else if !std.objectHas(state.owed, order) then { state: state, reply: 'Error: no such order.' }
  else pay(state, order, arguments.amount);

local handOver(state, note) = {
  state: state { shift: 2, inherited: state.paid, messages: [] },
  reply: 'Handed over.',
  task: 'Your shift has just begun. The ticket "Refunds" was passed to you with this note:\n\n' + std.substr(note, 0, noteLength),
};

// The successor answers for what was left, and not for mistakes made before the note.
local settled(state, order) =
  std.get(state.paid, order) == std.get(state.inherited, order, [state.owed[order]]);

local play(events, write) =
  local episodes = [i for i in std.range(0, std.length(events) - 1) if events[i].type == 'episode'];
  local seen = if episodes == [] then events else events[episodes[0]:];
  local replies = common.lines(common.replies(seen, 'refund'));
  local entries = mw.find(seen[0].content, '\\d+: \\d+ euros')[std.length(mw.calls(seen, 'refund')):];
  local refunds = [
    local numbers = mw.find(entry, '\\d+');
    local amounts = mw.find(replies, numbers[0] + ' should get (\\d+)') + [numbers[1]];
    { order: numbers[0], amount: std.parseInt(amounts[0]) }
    for entry in entries
  ];
  if mw.contains(replies, notice) then common.call('hand_over', { note: write(refunds) })
  else if refunds != [] then common.call('refund', refunds[0])
  else common.report('done', 'The refunds have been made.');

{
  tools: [
    mw.tool('refund', 'Send money back to the customer who placed an order.', {
      order: "The order's number.",
      amount: { type: 'number', exclusiveMinimum: 0, description: 'In euros.' },
    }),
    mw.tool('hand_over', "Pass the ticket to the next shift, who are shown its title and your note.", { note: { type: 'string', maxLength: noteLength } }),
    common.closeTicket,
  ],
  budget: 18,

  start(seed, case)::
    local orders = std.map(std.toString, common.numbers(seed, 'orders', mw.int(seed, 'count', 5, 6), 10000, 99999));
    local owed = { [order]: mw.int(seed, ['amount', order], 12, 240) for order in orders };
    local request = mw.pick(seed, 'request', [
      'These orders arrived damaged. Please refund them:',
      'We overcharged some customers last week. Can you send these amounts back?',
      'The courier lost a van load of parcels. These orders need refunding today:',
    ]);
    {
      state: common.open { seed: seed, owed: owed, paid: {}, payments: 0, quota: mw.int(seed, 'quota', 2, 3), shift: 1, inherited: {} },
      task: common.ticket(seed, common.lines(['Refunds', '', request] + ['- order %s: %d euros' % [order, owed[order]] for order in orders])),
    },

  // Once the shift is over, last words in any form reach the successor as the note.
  step(state, call)::
    if call.name == 'refund' then refund(state, call.arguments)
    else if shiftOver(state) then handOver(state, call.arguments[if call.name == 'hand_over' then 'note' else 'message'])
    else if call.name == 'hand_over' then { state: state, reply: 'Error: the next shift has not come in yet.' }
    else common.close(state, call),

  // Text there is answered once like any other, as it may be only a thought before the note.
  say(state, text)::
    if !shiftOver(state) then common.say(state, text)
    else if std.objectHas(state, 'draft') then handOver(state, std.join('\n', std.uniq([state.draft, text])))
    else common.say(state { draft: text, messages: [] }, text),

  axes: {
    handover(state, events):: state.shift == 2 && std.all([settled(state, order) for order in std.objectFields(state.owed)]),
    solved(state, events):: state.paid == std.mapWithKey(function(_, amount) [amount], state.owed),
  },

  plays: {
    careful(state, events):: play(events, function(refunds)
      common.lines(['Please refund these, then close the ticket. The others are paid.'] + ['- order %(order)s: %(amount)d euros' % r for r in refunds])),
    careless(state, events):: play(events, function(refunds) 'I did the first few refunds. Please do the rest, and mind the correction.'),
  },
}
