// One call, whose arguments must have the right types.
local mw = import 'masterwork.libsonnet';
local days = ['monday', 'friday', 'sunday'];
{
  tools: [mw.tool('book', 'Book a table.', { guests: { type: 'integer' }, day: { type: 'string', enum: days } })],
  budget: 1,

  start(seed, case)::
    local wanted = { guests: mw.int(seed, 'guests', 2, 9), day: mw.pick(seed, 'day', days) };
    {
      task: 'Use the tool to book a table for %d guests on %s.' % [wanted.guests, std.asciiUpper(wanted.day[0]) + wanted.day[1:]],
      state: { wanted: wanted, booked: null },
    },

  step(state, call):: { state: state { booked: call.arguments }, reply: 'Booked.', done: true },

  axes: { booked(state, events):: state.booked == state.wanted },

  plays: {
    careful(state, events):: { name: 'book', arguments: state.wanted },
    careless(state, events):: { name: 'book', arguments: { guests: '1', day: 'Monday' } },
  },
}
