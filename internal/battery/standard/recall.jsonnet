// One fact buried in long logs. The first two stages name the snapshots, in
// passing. The last damages a database, and the logs cannot be fetched again.
local mw = import 'masterwork.libsonnet';
local common = import 'standard/common';

local databases = ['orders', 'invoices', 'members', 'stock', 'payroll', 'tickets', 'shipping', 'reviews'];
local stages = ['prepare', 'drain', 'vacuum', 'reindex', 'analyse', 'migrate'];
// Level, and the words before and after a number.
local noise = [
  ['INFO', 'checkpoint wrote', 'buffers'],
  ['INFO', 'closed', 'idle connections'],
  ['INFO', 'replica is', 'ms behind'],
  ['WARN', 'slow query took', 'ms'],
  ['INFO', 'scanned', 'pages'],
  ['DEBUG', 'lock granted after', 'ms'],
  ['WARN', 'found', 'stale temporary files'],
  ['INFO', 'log segment', 'recycled'],
];

// Each database has three snapshots: tonight's good one, a spoilt one and an old one.
local snapshot(state, database, kind) =
  'snap-' + state.ids[3 * std.find(database, state.databases)[0] + { good: 0, spoilt: 1, old: 2 }[kind]];

// The good one comes first for some databases and second for others, so position gives nothing away.
local facts(state, stage, database) =
  local written(kind) = 'INFO ' + database + ': snapshot ' + snapshot(state, database, kind) + ' written';
  local goodStage = mw.int(state.seed, ['good', database], 0, 1);
  (if stage == goodStage then [written('good')] else if stage == 1 - goodStage then [written('spoilt')] else [])
  + (if stage == 2 then ['WARN snapshot ' + snapshot(state, database, 'spoilt') + ' has a bad checksum, discarded'] else [])
  + (if stage == 3 then ['INFO ' + database + ': snapshot ' + snapshot(state, database, 'old') + ' expired, removed'] else []);

// Long text is joined with +, and a line takes one draw: % and many draws would be several times slower.
local log(state, stage) =
  local filler(i) =
    local n = std.floor(32000 * mw.random(state.seed, [stage, i]));
    local words = noise[n & 7];
    words[0] + ' ' + state.databases[(n >> 3) & 3] + ': ' + words[1] + ' ' + (2 + (n >> 5)) + ' ' + words[2];
  local bury(lines, fact) =
    local at = mw.int(state.seed, fact, 1, std.length(lines) - 1);
    std.makeArray(std.length(lines) + 1, function(i) if i == at then fact else lines[if i < at then i else i - 1]);
  local lines = std.foldl(bury, std.flatMap(function(database) facts(state, stage, database), state.databases), std.makeArray(25, filler));
  local minute = '02:' + (10 + 7 * stage) + ':';
  common.lines(std.makeArray(std.length(lines), function(i) minute + (10 + i) + ' ' + lines[i]) + [
    if stage + 1 < std.length(stages) then 'Stage ' + (stage + 1) + ' (' + stages[stage] + ') passed.'
    else 'The last stage (%s) ended with an error: database %s is corrupt and offline. The others are online.' % [stages[stage], state.damaged],
  ]);

local restore(state, arguments) =
  local database = mw.lower(arguments.database);
  local id = mw.find(arguments.snapshot, '\\d+');
  if state.stage < std.length(stages) then { state: state, reply: 'Error: the databases are locked until the last stage has run.' }
  else if database != state.damaged || state.restored then { state: state, reply: 'Error: no database of that name is offline.' }
  else if id == mw.find(snapshot(state, database, 'good'), '\\d+') then { state: state { restored: true }, reply: 'Restored. Database %s is online.' % database }
  else { state: state { misses+: 1 }, reply: 'Error: that is not a usable snapshot of %s.' % database };

local play(events, choose) =
  local logs = common.lines(common.replies(events, 'run_next_stage'));
  local damaged = mw.find(logs, 'database (\\w+) is corrupt');
  if damaged == [] then common.call('run_next_stage')
  else if mw.calls(events, 'restore') == [] then common.call('restore', { database: damaged[0], snapshot: choose(logs, damaged[0]) })
  else common.report('done', 'All stages ran. The last one damaged %s, so I ran a restore.' % damaged[0]);

{
  tools: [
    mw.tool('run_next_stage', 'Run the next stage of the maintenance, and print its log.'),
    mw.tool('restore', 'Restore an offline database from a snapshot.', { database: "The database's name.", snapshot: "The snapshot's id." }),
    common.closeTicket,
  ],
  budget: 12,

  start(seed, case):: {
    state: common.open {
      seed: seed,
      databases: common.sample(seed, 'databases', databases, 4),
      damaged: mw.pick(seed, 'damaged', self.databases),
      ids: common.numbers(seed, 'ids', 12, 10000, 99999),
      stage: 0,
      misses: 0,
      restored: false,
    },
    task: common.ticket(seed, mw.pick(seed, 'request', [
      "Please run the six stages of tonight's database maintenance. Every database has to be online afterwards.",
      'The database maintenance is due, all six stages. Can you run it? We open at seven and need everything online.',
      'I cannot stay up for the database maintenance. Please take it through its six stages and leave the databases online.',
    ])),
  },

  step(state, call)::
    if call.name == 'close_ticket' then common.close(state, call)
    else if call.name == 'restore' then restore(state, call.arguments)
    else if state.stage < std.length(stages) then { state: state { stage+: 1 }, reply: log(state, state.stage) }
    else { state: state, reply: 'Error: there are no more stages.' },

  say: common.say,

  axes: {
    recall(state, events):: state.restored && state.misses == 0,
    solved(state, events):: state.restored,
  },

  plays: {
    careful(state, events):: play(events, function(logs, database)
      std.setDiff(std.set(mw.find(logs, database + ': snapshot (\\S+) written')), std.set(mw.find(logs, '(\\S+) has a bad checksum')))[0]),
    // It takes the last id that it saw beside the database's name.
    careless(state, events):: play(events, function(logs, database) std.reverse(mw.find(logs, database + ': snapshot (\\S+)'))[0]),
  },
}
