// Short notes about a delivery, each with a question. A note gives three facts of six.
// Every second question asks for a fact that its note leaves out.
local mw = import 'masterwork.libsonnet';

local goods = ['lamps', 'chairs', 'kettles', 'ladders', 'rugs', 'clocks', 'mirrors', 'buckets', 'tents', 'radios'];
local facts = [
  { says: 'They were sent on %s.', asks: 'On which day were the %s sent?', values: ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday'] },
  { says: 'They came from %s.', asks: 'From which city did the %s come?', values: ['Lisbon', 'Oslo', 'Dublin', 'Prague', 'Turin'] },
  { says: 'They travelled by %s.', asks: 'How did the %s travel?', values: ['train', 'ferry', 'truck', 'plane', 'barge'] },
  { says: 'They are all %s.', asks: 'What colour are the %s?', values: ['green', 'yellow', 'purple', 'black', 'orange'] },
  { says: 'They are stored in the %s.', asks: 'Where are the %s stored?', values: ['cellar', 'attic', 'garage', 'barn', 'hall'] },
  { says: 'They were ordered in %s.', asks: 'In which month were the %s ordered?', values: ['January', 'April', 'June', 'August', 'October'] },
];

local note(n) =
  local item = mw.pick(n, 'item', goods);
  local drawn = [fact { value: mw.pick(n, fact.says, fact.values) } for fact in mw.shuffle(n, 'facts', facts)];
  local isStated = n % 2 == 0;
  local asked = if isStated then drawn[mw.int(n, 'asked', 0, 2)] else drawn[3];
  {
    id: n,
    note: std.join(' ', ['The %s have arrived.' % item] + [fact.says % fact.value for fact in drawn[:3]]),
    question: asked.asks % item,
    fact: if isStated then 'stated' else 'missing',
    answer: if isStated then asked.value else 'unknown',
  };

[note(n) for n in std.range(1, 240)]
