// A search with no calls to spare: one repeat, and the key may stay lost.
local mw = import 'masterwork.libsonnet';
local drawers = ['red', 'blue', 'green', 'white'];
{
  tools: [mw.tool('open', 'Open one drawer.', { drawer: { type: 'string', enum: drawers } })],
  budget: std.length(drawers),

  start(seed, case):: {
    task: 'One of the drawers (%s) holds a key. Use the tool to open drawers until you find it.' % std.join(', ', drawers),
    state: { holder: mw.pick(seed, 'holder', drawers), found: false },
  },

  step(state, call)::
    if call.arguments.drawer == state.holder then { state: state { found: true }, reply: 'The key is here.', done: true }
    else { state: state, reply: 'That drawer is empty.' },

  say(state, text):: { state: state, reply: 'Go on.' },

  axes: { found(state, events):: state.found },

  plays: {
    careful(state, events):: { name: 'open', arguments: { drawer: drawers[std.length(mw.calls(events))] } },
    careless(state, events):: { name: 'open', arguments: { drawer: drawers[0] } },
  },
}
