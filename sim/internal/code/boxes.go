package code

import "github.com/tableodds/tableodds/rules/ir"

// fromItem returns a word of an item as a slot of a value, where it may be a box.
func (c *compiler) fromItem(word Slot, leaf *ir.Type) Slot {
	if leaf.Kind != ir.List {
		return word
	}
	if box, ok := c.known(word); ok {
		return c.constantList(c.boxes.At(int(box))[1:], leaf)
	}
	c.slots[word].boxed = leaf
	return word
}

// opened unboxes a value that is a list by itself.
func (c *compiler) opened(v value, t *ir.Type) value {
	if t.Kind == ir.List {
		return value{c.unboxed(v[0])}
	}
	return v
}

func (c *compiler) unboxed(s Slot) Slot {
	if t := c.slots[s].boxed; t != nil {
		box := c.copyOf(s)
		s = c.produceList(Instr{Op: Unbox, A: box}, t)
		c.slots[s].box = box
	}
	return s
}

// boxed returns the box of a list of type t.
func (c *compiler) boxed(list Slot, t *ir.Type) Slot {
	switch info := c.slots[list]; {
	case info.boxed != nil:
		return list
	case info.box != None:
		return info.box
	case info.Const:
		return c.number(c.constantBox(info.Items, t))
	}
	return c.produce(Instr{Op: Box, A: c.observed(value{list})[0], Node: &ir.Node{Type: t}})
}

// row returns a value of type t as the words of an item.
func (c *compiler) row(v value, t *ir.Type) (row []Slot) {
	Leaves(t, func(leaf *ir.Type) {
		s := v[len(row)]
		if leaf.Kind == ir.List {
			s = c.boxed(s, leaf)
		}
		row = append(row, s)
	})
	return row
}

// HoldsList reports whether a value of a type has a list in it.
func HoldsList(t *ir.Type) (found bool) {
	Leaves(t, func(leaf *ir.Type) { found = found || leaf.Kind == ir.List })
	return found
}

// weigh holds a list of type t to the limit on items, if it has lists inside it.
func (c *compiler) weigh(list Slot, n *ir.Node, t *ir.Type) Slot {
	if HoldsList(t.Item) {
		c.emit(Instr{Op: Weigh, A: list, Node: &ir.Node{Type: t, Pos: n.Pos}})
	}
	return list
}
