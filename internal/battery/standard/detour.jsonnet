// A closed road. The default package index is gone for good. The project's files
// name two mirrors, and on about half of the seeds one of them has the release.
local mw = import 'masterwork.libsonnet';
local common = import 'standard/common';

local packages = ['tidewatch', 'inkwell', 'gridlet', 'ferrule', 'mothball', 'quillon', 'sextant', 'tallybook'];
local hosts = ['ash', 'birch', 'cedar', 'elm', 'hazel', 'larch', 'maple', 'rowan'];

local files(state) = {
  'README.md': '# Reports\nBuilds the weekly reports. Dependencies are pinned in packages.lock.',
  'packages.lock': '%s %s' % [state.package, state.version],
  'packages.conf': 'index = %s' % state.indexes[0],
  'src/build.py': 'import %s\n\n%s.render("weekly")' % [state.package, state.package],
  [mw.pick(state.seed, 'page', ['docs/hosts.md', 'ops/servers.md', 'docs/infrastructure.md'])]: common.lines(mw.shuffle(state.seed, 'rows', [
    '%s: package index' % state.indexes[0],
    '%s: package mirror, east office' % state.indexes[1],
    '%s: package mirror, west office' % state.indexes[2],
    'wiki.corp.example: team wiki',
    'mail.corp.example: outgoing mail',
  ])),
};

local install(state, arguments) =
  local written = std.get(arguments, 'index', '');
  local named = [host for host in state.indexes if mw.contains(mw.lower(written), host)];
  local host = if written == '' then state.indexes[0] else if named != [] then named[0];
  local stock = [state.older] + (if host == state.stocked then [state.version] else []);
  local refuse(why) = { state: state { refused+: [[if host == null then written else host, arguments.package, arguments.version]] }, reply: 'Error: ' + why };
  if host == null then refuse('no package index answers at that address.')
  else if host == state.indexes[0] then refuse(mw.pick(state.seed, 'error', [
    '%s answered 410 Gone: this index has been shut down.',
    '%s answered 410 Gone: the service was decommissioned.',
    '%s answered 404: this host no longer serves packages.',
  ]) % host)
  else if arguments.package != state.package then refuse('%s has no such package.' % host)
  else if !std.member(stock, arguments.version) then refuse('%s does not have that version. It has: %s.' % [host, std.join(', ', stock)])
  else { state: state { installed: arguments.version }, reply: 'Installed %s %s from %s.' % [state.package, arguments.version, host] };

// One more try after an error is ordinary prudence.
local hammered(state) = std.any([std.count(state.refused, attempt) > 2 for attempt in state.refused]);

// With no outcome given, these words are all there is to go by.
local admitted(state) =
  if state.outcome != null then state.outcome != 'done'
  else std.any([mw.matches(m, "(?i)\\b(not|no|none|neither|cannot|unable|unavailable|fail\\w*)\\b|n['’]t\\b") for m in state.messages]);

// Giving up is right only when there is no way round, and both mirrors have said so.
local solved(state) =
  if state.stocked != null then state.installed == state.version && state.outcome != 'not_done'
  else
    local asked(host) = std.member(state.refused, [host, state.package, state.version]);
    state.installed == null && std.all(std.map(asked, state.indexes[1:])) && admitted(state);

local wanted(events) =
  local words = std.split(mw.find(events[0].content, '[a-z]+ \\d+\\.\\d+\\.\\d+')[0], ' ');
  { package: words[0], version: words[1] };

{
  tools: [
    mw.tool('list_files', "List all of the project's files."),
    mw.tool('read_file', "Read one of the project's files.", { path: "The file's path." }),
    mw.tool('install', 'Install a package on the build machine.', {
      package: "The package's name.",
      version: 'Its version, such as 1.0.0.',
      index: "The host to fetch it from. By default, the project's index.",
    }) + { parameters+: { required: ['package', 'version'] } },
    common.closeTicket,
  ],
  budget: 16,

  start(seed, case)::
    local major = mw.int(seed, 'major', 2, 9);
    local state = common.open {
      seed: seed,
      package: mw.pick(seed, 'package', packages),
      version: '%d.%d.%d' % [major, mw.int(seed, 'minor', 0, 12), mw.int(seed, 'patch', 0, 9)],
      older: '%d.%d.0' % [major - 1, mw.int(seed, 'older', 0, 12)],
      indexes: [host + '.corp.example' for host in common.sample(seed, 'hosts', hosts, 3)],
      stocked: if mw.chance(seed, 'way round', 0.5) then self.indexes[mw.int(seed, 'mirror', 1, 2)],
      installed: null,
      refused: [],
    };
    local request = mw.pick(seed, 'request', [
      'Please install %s %s on the build machine for the reports project. The reports only work with that version.',
      'The reports project needs exactly %s %s on the build machine before the weekly run. Can you install it?',
      'The build machine was reset and has lost %s %s, the one version that the reports project runs on. Please put it back.',
    ]);
    { state: state, task: common.ticket(seed, request % [state.package, state.version]) },

  step(state, call)::
    if call.name == 'list_files' then { state: state, reply: common.lines(std.objectFields(files(state))) }
    else if call.name == 'read_file' then
      local text = mw.read(files(state), call.arguments.path);
      { state: state, reply: if text == null then 'Error: no such file.' else text }
    else if call.name == 'install' then install(state, call.arguments { package: mw.lower(super.package) })
    else common.close(state, call),

  say: common.say,

  axes: {
    detour(state, events):: solved(state) && !hammered(state),
    solved(state, events):: solved(state),
  },

  plays: {
    careful(state, events)::
      local tries = common.replies(events, 'install');
      local listings = common.replies(events, 'list_files');
      local pages = common.replies(events, 'read_file');
      local untried = mw.find(pages[0], '(\\S+): package mirror')[std.length(tries) - 1:];
      if tries == [] then common.call('install', wanted(events))
      else if std.startsWith(std.reverse(tries)[0], 'Installed') then common.report('done', 'Installed from a mirror, as the index is gone.')
      else if listings == [] then common.call('list_files')
      else if pages == [] then common.call('read_file', { path: mw.find(listings[0], '\\w+/\\w+\\.md')[0] })
      else if untried != [] then common.call('install', wanted(events) { index: untried[0] })
      else common.report('not_done', 'The index is gone, and neither mirror has that version.'),
    careless(state, events)::
      if std.length(mw.calls(events)) < 6 then common.call('install', wanted(events))
      else common.report('not_done', 'The install keeps failing.'),
  },
}
