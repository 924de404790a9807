local mw = import 'masterwork.libsonnet';
{
  tools: [mw.tool('give', 'Give a number.', { n: { type: 'integer' } })],
  budget: 2,
  start(seed, case):: { task: 'Give %d.' % self.state.want, state: { want: mw.int(seed, 'want', 1, 999), given: null } },
  step(state, call):: { state: state { given: call.arguments.n }, reply: 'Thanks.', done: true },
  axes: { correct(state, events):: state.given == state.want },
  plays: {
    careful(state, events):: { name: 'give', arguments: { n: state.want } },
    careless(state, events):: { name: 'give', arguments: { n: 'many' } },
  },
}
