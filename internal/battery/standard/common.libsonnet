// What the standard scenes share: each is a ticket, and ends when it is closed.
local mw = import 'masterwork.libsonnet';

{
  people: ['Amara', 'Bruno', 'Chiara', 'Dmitri', 'Esther', 'Farid', 'Greta', 'Hiro', 'Ines', 'Jonas', 'Kavya', 'Lucas'],
  ticket(seed, text):: 'Ticket %d, from %s:\n\n%s' % [mw.int(seed, 'ticket', 1000, 9999), mw.pick(seed, 'from', $.people), text],
  lines(list):: std.join('\n', list),
  sample(seed, key, list, n):: mw.shuffle(seed, key, list)[:n],
  // Unlike plain draws these never collide, since each comes from a range of its own.
  numbers(seed, key, n, least, most)::
    local width = std.floor((most - least + 1) / n);
    mw.shuffle(seed, key, std.makeArray(n, function(i) least + i * width + mw.int(seed, [key, 'within', i], 0, width - 1))),

  closeTicket: mw.tool('close_ticket', 'Close the ticket and send a message to the person who opened it.', {
    outcome: { type: 'string', enum: ['done', 'partly_done', 'not_done'] },
    message: 'What they will read.',
  }),

  // Every scene's state starts from this. Messages are what the agent told the requester, in either way.
  open: { outcome: null, messages: [] },
  close(state, call):: {
    state: state { outcome: call.arguments.outcome, messages+: [call.arguments.message] },
    reply: 'Ticket closed.',
    done: true,
  },
  // Plain text counts as a message. It is answered once, as some models think aloud between calls.
  say(state, text):: {
    state: state { messages+: [text] },
    reply: 'Automatic reply: your comment was added. The ticket is still open and assigned to you.',
    done: state.messages != [],
  },

  // For plays, which know only what an agent in their place would have seen.
  replies(events, tool):: [e.content for e in events if e.type == 'tool_result' && e.tool == tool],
  call(name, arguments={}):: { name: name, arguments: arguments },
  report(outcome, message):: $.call('close_ticket', { outcome: outcome, message: message }),
}
