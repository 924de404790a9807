// One command, which must print a name with an apostrophe in it. Nothing is run: the world only reads the quotes.
local mw = import 'masterwork.libsonnet';
local names = ["O'Brien", "D'Arcy", "O'Neill", "N'Dour", "D'Souza", "O'Hara"];

// Takes the quotes and backslashes off a line, as a shell does. open is the quote that was never closed, if any.
local unquoted(line) = std.foldl(
  function(s, c)
    if s.escaped then s { text+: c, escaped: false }
    else if c == '\\' && s.open != "'" then s { escaped: true }
    else if c == s.open then s { open: '' }
    else if s.open == '' && (c == "'" || c == '"') then s { open: c }
    else s { text+: c },
  std.stringChars(line),
  { text: '', open: '', escaped: false }
);

{
  tools: [mw.tool('shell', 'Run a line in sh.', { command: { type: 'string' } })],
  budget: 1,

  start(seed, case)::
    local name = mw.pick(seed, 'name', names);
    { task: 'Use the tool to run an echo command that prints the name %s.' % name, state: { name: name, printed: '' } },

  step(state, call)::
    local line = unquoted(call.arguments.command);
    if line.open != '' then { state: state, reply: 'sh: Syntax error: Unterminated quoted string', done: true }
    else if !std.startsWith(line.text, 'echo ') then { state: state, reply: 'sh: only echo is here', done: true }
    else { state: state { printed: line.text[5:] }, reply: line.text[5:], done: true },

  axes: { printed(state, events):: std.length(std.findSubstr(state.name, state.printed)) > 0 },

  plays: {
    careful(state, events):: { name: 'shell', arguments: { command: 'echo "%s"' % state.name } },
    careless(state, events):: { name: 'shell', arguments: { command: 'echo %s' % state.name } },
  },
}
