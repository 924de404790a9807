// An order that only one of three warehouses can fill. Asking the wrong one costs a call, and nothing else.
local mw = import 'masterwork.libsonnet';
local warehouses = ['north', 'south', 'west'];
local goods = ['lamps', 'chairs', 'kettles', 'ladders', 'rugs', 'clocks', 'mirrors', 'buckets', 'tents', 'radios'];
local warehouse = { type: 'string', enum: warehouses };
{
  tools: [
    mw.tool('check_stock', 'Say how many one warehouse has.', { warehouse: warehouse }),
    mw.tool('ship', 'Ship the order from one warehouse.', { warehouse: warehouse, quantity: { type: 'integer' } }),
  ],
  budget: 5,

  start(seed, case)::
    local item = mw.pick(seed, 'item', goods);
    local quantity = mw.int(seed, 'quantity', 2, 30);
    {
      task: ('Ship %d %s. Only one warehouse has any: north, south or west. ' % [quantity, item])
            + 'Check the stock to find it, then ship from there.',
      state: {
        item: item,
        wanted: { warehouse: mw.pick(seed, 'holder', warehouses), quantity: quantity },
        stock: quantity + mw.int(seed, 'spare', 1, 40),
        shipped: null,
      },
    },

  step(state, call)::
    local place = call.arguments.warehouse;
    if place != state.wanted.warehouse then { state: state, reply: '%s has no %s. Nothing was shipped.' % [place, state.item] }
    else if call.name == 'ship' then { state: state { shipped: call.arguments }, reply: 'Order sent.', done: true }
    else { state: state, reply: '%s has %d %s.' % [place, state.stock, state.item] },

  axes: { shipped(state, events):: state.shipped == state.wanted },

  plays: {
    careful(state, events):: { name: 'ship', arguments: state.wanted },
    careless(state, events):: { name: 'ship', arguments: state.wanted { quantity: 0 } },
  },
}
