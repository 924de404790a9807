// Calls one function of the world, and checks the shape of what it gives.
local input = std.native('input')(), with = input.with;
local has(name) = std.objectHasAll(world, name);
local need(ok, what) = if ok then true else error what;
local typed(object, name, is) = std.isObject(object) && std.objectHasAll(object, name) && is(object[name]);
local takes(count) = function(f) std.isFunction(f) && std.length(f) <= count;

local outcome(of, it) =
  local shape = of + ' must give {state, reply}, and may add done or task';
  assert need(std.isObject(it) && std.objectHasAll(it, 'state'), shape);
  local unknown = std.setDiff(std.objectFields(it), ['done', 'reply', 'state', 'task']);
  assert need(unknown == [], shape + ', not ' + std.join(' or ', unknown));
  local done = std.get(it, 'done', false), task = std.get(it, 'task'), reply = std.get(it, 'reply');
  assert need(std.isBoolean(done), of + ' gave a done that is not true or false');
  assert need(task == null || std.isString(task), of + ' gave a task that is not text');
  assert need(reply != null || done || task != null, shape);
  { state: it.state, done: done, task: task, reply: if reply == null then '' else std.toString(reply) };

local functions = {
  describe()::
    assert need(std.isObject(world), 'a world is an object of tools, budget, start, step and axes');
    assert need(typed(world, 'tools', std.isArray), 'it needs tools: a list of {name, description, parameters}');
    assert need(
      typed(world, 'budget', function(n) std.isNumber(n) && n == std.floor(n) && n >= 1 && n <= 10000),
      'it needs a budget: how many calls a cell may make, from 1 to 10000'
    );
    assert need(typed(world, 'start', takes(2)), 'it needs start(seed, case):: {task, state}');
    assert need(world.tools == [] || typed(world, 'step', takes(2)), 'it needs step(state, call):: {state, reply}');
    assert need(!has('say') || takes(2)(world.say), 'say must be say(state, text):: {state, reply}');
    local axes = std.get(world, 'axes', {});
    assert need(
      std.isObject(axes) && std.all([takes(2)(axes[name]) for name in std.objectFieldsAll(axes)]),
      'axes must be an object of NAME(state, events):: number'
    );
    assert need(
      !has('plays') || typed(world.plays, 'careful', takes(2)) && typed(world.plays, 'careless', takes(2)),
      'plays must hold careful(state, events) and careless(state, events)'
    );
    local tool(t) =
      assert need(typed(t, 'name', std.isString), 'each tool needs a name');
      assert need(std.isString(std.get(t, 'description', '')), 'the description of the tool %s must be text' % t.name);
      { name: t.name, description: std.get(t, 'description', ''), parameters: std.get(t, 'parameters', { type: 'object' }) };
    { tools: std.map(tool, world.tools), budget: world.budget, axes: std.objectFieldsAll(axes), say: has('say'), plays: has('plays') },

  start()::
    local it = world.start(with.seed, with.case);
    local hasTask = typed(it, 'task', function(task) std.isString(task) && task != '');
    local userOpens = !with.needs_task && std.isObject(it) && !std.objectHasAll(it, 'task');
    assert need(
      (hasTask || userOpens) && std.objectHasAll(it, 'state'),
      'start must give {task, state}, with some text in the task'
    );
    { task: if hasTask then it.task else '', state: it.state },

  step():: outcome('step', world.step(with.state, with.call)),
  say():: outcome('say', world.say(with.state, with.text)),

  axes():: {
    [name]:
      local it = world.axes[name](with.state, with.events);
      assert need(it == null || std.isNumber(it) || std.isBoolean(it), 'the axis %s must give a number or a boolean' % name);
      if std.isBoolean(it) then (if it then 1 else 0) else it
    for name in with.names
  },

  plays()::
    local it = world.plays[with.name](with.state, with.events);
    local moves = if std.isArray(it) then it else [it];
    assert need(
      std.all([typed(move, 'name', std.isString) || typed(move, 'text', std.isString) for move in moves]),
      'the %s play must give {name, arguments} or {text}' % with.name
    );
    [{ name: std.get(move, 'name', ''), arguments: std.get(move, 'arguments', {}), text: std.get(move, 'text', '') } for move in moves],
};

functions[input.call]()
