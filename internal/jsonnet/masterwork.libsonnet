// Helpers for worlds and checks. docs/worlds.md describes each.
{
  // A key names a draw: the same seed and key always give the same one.
  random(seed, key):: std.native('random')([seed, key]),
  chance(seed, key, p):: $.random(seed, key) < p,
  int(seed, key, least, most):: least + std.floor($.random(seed, key) * (most - least + 1)),
  pick(seed, key, list):: list[$.int(seed, key, 0, std.length(list) - 1)],
  shuffle(seed, key, list)::
    local draws = [{ at: $.random(seed, [key, i]), item: list[i] } for i in std.range(0, std.length(list) - 1)];
    [draw.item for draw in std.sort(draws, function(draw) draw.at)],

  contains(text, part):: std.native('contains')(text, part),
  lower(text):: std.native('lower')(text),
  find(text, pattern):: std.native('find')(text, pattern),
  matches(text, pattern):: $.find(text, pattern) != [],
  grep(text, words):: std.native('grep')(text, words),

  // A file tree is an object of path to text.
  clean(path):: std.native('clean')(path),
  read(files, path):: std.get(files, $.clean(path)),
  write(files, path, text):: files { [$.clean(path)]: text },
  remove(files, path):: { [p]: files[p] for p in std.objectFields(files) if p != $.clean(path) },
  list(files, dir='')::
    local prefix = if $.clean(dir) == '' then '' else $.clean(dir) + '/';
    local first(rest) = $.find(rest, '^[^/]*/?')[0];
    std.set([first(p[std.length(prefix):]) for p in std.objectFields(files) if std.startsWith(p, prefix)]),
  search(files, words):: [hit { path: p } for p in std.objectFields(files) for hit in $.grep(files[p], words)],

  // Each argument is required. A description alone makes it a string.
  tool(name, description, arguments={}):: {
    local schema(a) = if std.isString(a) then { type: 'string', description: a } else a,
    name: name,
    description: description,
    parameters: {
      type: 'object',
      properties: std.mapWithKey(function(_, a) schema(a), arguments),
      required: std.objectFields(arguments),
    },
  },
  calls(events, name=null):: [e for e in events if e.type == 'tool_call' && !e.bad && (name == null || e.tool == name)],
}
