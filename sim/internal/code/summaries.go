package code

import "github.com/tableodds/tableodds/rules/ir"

// summary compiles the operations that make a word of a list.
func (c *compiler) summary(n *ir.Node) Slot {
	source := n.Args[0]
	switch {
	case n.Op == ir.In:
		return c.membership(n)
	case streams(source) && (n.Op == ir.Sum || n.Op == ir.Any || n.Op == ir.All || n.Op == ir.Len),
		streams(source) && n.Op == ir.Count && isWord(n.Args[1].Type) && invariant(n.Args[1]):
		return c.runningTotal(n)
	case source.Op == ir.Of && (n.Op == ir.Least || n.Op == ir.Greatest):
		return c.runningExtreme(n)
	}
	args := c.operands(n.Args)
	list := args[0][0]
	switch n.Op {
	case ir.Len:
		if info := c.slots[list]; info.box != None {
			return c.produce(Instr{Op: BoxLen, A: info.box, N: int32(info.Stride)})
		}
		return c.length(list)
	case ir.Count:
		return c.produce(Instr{Op: Count, A: list, In: c.row(args[1], source.Type.Item)})
	case ir.IndexOf:
		c.observed(args[0])
		return c.produce(Instr{Op: Find, A: list, In: c.row(args[1], source.Type.Item)})
	case ir.Least, ir.Greatest:
		c.check(n, ir.EmptyList, c.length(list), Gt, c.number(0), None)
		if n.Op == ir.Greatest {
			return c.produce(Instr{Op: Extreme, A: list, Cond: Gt})
		}
		return c.produce(Instr{Op: Extreme, A: list, Cond: Lt})
	case ir.Any:
		return c.compare(c.produce(Instr{Op: Find, A: list, In: []Slot{c.number(1)}}), Ne, c.number(0))
	case ir.All:
		return c.compare(c.produce(Instr{Op: Find, A: list, In: []Slot{c.number(0)}}), Eq, c.number(0))
	}
	if c.inOrder {
		c.observed(args[0])
	}
	return c.produce(Instr{Op: Total, A: list, Node: n})
}

func (c *compiler) membership(n *ir.Node) Slot {
	const fewItems = 6
	if within := n.Args[1]; within.Op == ir.Range {
		args := c.words([]*ir.Node{n.Args[0], within.Args[0], within.Args[1]})
		return c.calculate(And, c.compare(args[0], Ge, args[1]), c.compare(args[0], Le, args[2]), n)
	}
	args := c.operands(n.Args)
	list, item := args[1][0], c.row(args[0], n.Args[1].Type.Item)
	if box := c.slots[list].box; box != None && len(item) == 1 {
		return c.produce(Instr{Op: InBox, A: box, B: item[0]})
	}
	if info := c.slots[list]; info.Const && info.Stride == 1 && len(info.Items) <= fewItems {
		found := c.number(0)
		for _, candidate := range info.Items {
			found = c.calculate(Or, found, c.compare(item[0], Eq, c.number(candidate)), n)
		}
		return found
	}
	return c.compare(c.produce(Instr{Op: Find, A: list, In: item}), Ne, c.number(0))
}

// runningTotal adds up a list as it is made, so that a pool's state is a count.
func (c *compiler) runningTotal(n *ir.Node) Slot {
	zero := c.number(0)
	total := c.copyOf(zero)
	c.stream(n.Args[0], visitor{node: n, orderless: true, visit: func(item value) {
		term := item[0]
		switch n.Op {
		case ir.Len:
			term = c.number(1)
		case ir.All:
			term = c.compare(term, Eq, zero)
		case ir.Count:
			term = c.compare(term, Eq, c.word(n.Args[1]))
		}
		c.emit(Instr{Op: Add, D: total, A: total, B: term, Node: n})
	}})
	switch n.Op {
	case ir.Any:
		return c.compare(total, Ne, zero)
	case ir.All:
		return c.compare(total, Eq, zero)
	}
	return total
}

// runningExtreme finds the highest or lowest of an Of as it is rolled.
func (c *compiler) runningExtreme(n *ir.Node) Slot {
	op := Min
	if n.Op == ir.Greatest {
		op = Max
	}
	of := n.Args[0]
	times := c.timesOf(of)
	c.check(n, ir.EmptyList, times, Gt, c.number(0), None)
	best, begun := c.copyOf(c.number(0)), c.copyOf(c.number(0))
	c.repeat(of, times, c.of(of.Args[1]).effects, func() {
		item := c.word(of.Args[1])
		c.emit(Instr{Op: Select, D: best, A: begun, B: c.calculate(op, best, item, n), C: item})
		c.move(begun, c.number(1))
	})
	return best
}
