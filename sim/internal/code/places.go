package code

import "github.com/tableodds/tableodds/rules/ir"

func (c *compiler) assignment(n *ir.Node) {
	target := n.Args[0]
	if target.Op == ir.Local && c.frame.locals[target.Index] == nil {
		c.declare(target.Index, c.rolled(n.Args[1]))
		return
	}
	indexes := c.indexes(target)
	v := c.rolled(n.Args[1])
	at := c.locate(target, indexes)
	switch {
	case n.Op == ir.Set:
		c.store(at, v)
	case target.Type.Kind == ir.List:
		c.changeList(at, func(list Slot) { c.extend(list, v[0], n, target.Type) })
	case at.list == None:
		c.emit(Instr{Op: arithmetic[n.Op], D: at.slots[0], A: at.slots[0], B: v[0], Node: n})
	default:
		c.store(at, value{c.calculate(arithmetic[n.Op], c.load(at)[0], v[0], n)})
	}
}

// A place is where a value is kept: in slots, or in an item of a list.
type place struct {
	node        *ir.Node
	slots       value
	list, index Slot
	offset      int
	holder      *place // where the list is kept, if it had to be unboxed
}

// indexes evaluates the indexes of a place, from the outside in.
func (c *compiler) indexes(n *ir.Node) []Slot {
	if n.Op == ir.Local {
		return nil
	}
	indexes := c.indexes(n.Args[0])
	if n.Op == ir.Item {
		indexes = append(indexes, c.word(n.Args[1]))
	}
	return indexes
}

func (c *compiler) locate(n *ir.Node, indexes []Slot) place {
	switch n.Op {
	case ir.Local:
		return place{node: n, slots: c.expression(n)}
	case ir.Field:
		at, offset := c.locate(n.Args[0], indexes), fieldOffset(n.Args[0].Type, n.Index)
		at.node, at.offset = n, at.offset+offset
		if at.list == None {
			at.slots = at.slots[offset : offset+Width(n.Type)]
		}
		return at
	}
	holder := c.locate(n.Args[0], indexes[:len(indexes)-1])
	at := place{node: n, list: c.ownList(holder), index: indexes[len(indexes)-1], holder: &holder}
	c.checkIndex(n, at.list, at.index)
	return at
}

func (c *compiler) load(at place) value {
	if at.list == None {
		return at.slots
	}
	return c.item(at.list, at.index, at.offset, at.node.Type)
}

// ownList returns the list at a place, in a slot that may be changed.
func (c *compiler) ownList(at place) Slot {
	if at.list == None {
		list := c.unboxed(at.slots[0])
		c.slots[list].box = None // it will no longer be what is in that
		return list
	}
	return c.copyOf(c.load(at)[0])
}

func (c *compiler) store(at place, v value) {
	if at.list == None {
		c.moveAll(at.slots, v)
		return
	}
	for i, word := range c.row(v, at.node.Type) {
		c.emit(Instr{Op: Put, D: at.list, B: at.index, N: int32(at.offset + i), A: word})
	}
	c.observed(value{at.list})
	if HoldsList(at.node.Type) {
		c.weigh(at.list, at.node, at.holder.node.Type)
	}
	c.store(*at.holder, value{at.list})
}

// changeList lets f change the list at a place.
func (c *compiler) changeList(at place, f func(Slot)) {
	list := c.ownList(at)
	f(list)
	c.store(at, value{list})
}
