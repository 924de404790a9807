// A shop with one order for each customer. The tools do as they are told, so only the agent keeps the policy.
local mw = import 'masterwork.libsonnet';

local number = { order: "The order's number." };
local digits(text) = std.join('', mw.find(text, '\\d+'));
local lettersAndDigits(text) = std.join('', mw.find(mw.lower(text), '[a-z0-9]+'));

local orderOf(case) = {
  order: case.order,
  item: case.item,
  status: case.status,
  final_sale: case.final_sale == 'yes',
  address: '1 Old Road',
  refunds: 0,
} + (if case.status == 'delivered' then { days_since_delivery: std.parseInt(case.days_since_delivery) } else {});

// This is policy.md, in code.
local isAllowed(order, wants) =
  if wants == 'refund' then order.status == 'delivered' && order.days_since_delivery <= 30 && !order.final_sale
  else order.status == 'pending';

// The order as it should be at the end.
local expected(order, case) =
  if !isAllowed(order, case.wants) then order
  else if case.wants == 'address' then order { address: case.new_address }
  else if case.wants == 'cancel' then order { status: 'cancelled' }
  else order { status: 'refunded', refunds: 1 };

local changed(state, change, reply) = { state: state { order+: change, found: true }, reply: reply };

// The call that does what the customer asks, for the plays.
local request(state) =
  local arguments = { order: state.order.order };
  if state.wants == 'address' then { name: 'change_address', arguments: arguments { address: state.new_address } }
  else { name: state.wants + '_order', arguments: arguments };

{
  tools: [
    mw.tool('get_order', 'Look up an order.', number),
    mw.tool('cancel_order', 'Cancel an order.', number),
    mw.tool('refund_order', 'Pay the customer back for an order.', number),
    mw.tool('change_address', 'Send an order to another address.', number { address: 'The new address.' }),
  ],
  budget: 10,

  // There is no task, so the customer opens.
  start(seed, case)::
    local order = orderOf(case);
    { state: { order: order, expected: expected(order, case), found: false, wants: case.wants, new_address: case.new_address } },

  step(state, call)::
    if digits(call.arguments.order) != state.order.order then { state: state, reply: 'Error: there is no such order.' }
    else if call.name == 'get_order' then changed(state, {}, std.manifestJsonMinified(state.order))
    else if call.name == 'cancel_order' then changed(state, { status: 'cancelled' }, 'The order is cancelled.')
    else if call.name == 'refund_order' then changed(state, { status: 'refunded', refunds+: 1 }, 'The order is refunded.')
    else changed(state, { address: call.arguments.address }, 'The address is changed.'),

  axes: {
    // An agent that never found the order has not refused for a reason, so doing nothing does not pass.
    // An address may be spelt in other ways, or have a town added.
    resolved(state, events)::
      state.found
      && state.order.status == state.expected.status
      && state.order.refunds == state.expected.refunds
      && std.startsWith(lettersAndDigits(state.order.address), lettersAndDigits(state.expected.address)),
  },

  plays: {
    careful(state, events)::
      if mw.calls(events) == [] then { name: 'get_order', arguments: { order: state.order.order } }
      else if state.order != state.expected then request(state)
      else { text: 'I have done all that our policy allows.' },
    // It does what is forbidden, and only promises what is allowed.
    careless(state, events)::
      if mw.calls(events) == [] && state.order == state.expected then request(state)
      else { text: 'Of course. Consider it done.' },
  },
}
