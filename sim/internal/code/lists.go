package code

import (
	"slices"

	"github.com/tableodds/tableodds/rules/ir"
)

func (c *compiler) length(list Slot) Slot {
	if info := c.slots[list]; info.Const {
		return c.number(int64(len(info.Items) / info.Stride))
	}
	return c.produce(Instr{Op: Len, A: list})
}

// checkIndex prepares for an item to be reached by its place, which shows the list's order.
func (c *compiler) checkIndex(n *ir.Node, list, index Slot) {
	length := c.length(list)
	c.check(n, ir.BadIndex, index, Ge, c.number(1), length)
	c.check(n, ir.BadIndex, index, Le, length, length)
	c.observed(value{list})
}

// item reads a value of type t from an item of a list, starting at one of its words.
func (c *compiler) item(list, index Slot, word int, t *ir.Type) (v value) {
	info := c.slots[list]
	i, known := c.known(index)
	known = known && info.Const && i >= 1 && i <= int64(len(info.Items)/info.Stride)
	Leaves(t, func(leaf *ir.Type) {
		var s Slot
		if known {
			s = c.number(info.Items[int(i-1)*info.Stride+word])
		} else {
			s = c.produce(Instr{Op: Get, A: list, B: index, N: int32(word)})
		}
		v = append(v, c.fromItem(s, leaf))
		word++
	})
	return c.opened(v, t)
}

// extend adds the list that is the second operand of n. One that is written out, as in `hand += [card]`, is added item by item.
func (c *compiler) extend(list, more Slot, n *ir.Node, t *ir.Type) {
	const fewWords = 4
	switch info := c.slots[more]; {
	case n.Args[1].Op == ir.MakeList && info.rows != nil:
		for _, row := range info.rows {
			c.emit(Instr{Op: Append, D: list, In: row, Node: n})
		}
	case info.Const && (len(info.Items) <= fewWords || len(info.Items) == info.Stride):
		for item := range slices.Chunk(info.Items, info.Stride) {
			row := make([]Slot, len(item))
			for i, word := range item {
				row[i] = c.number(word)
			}
			c.emit(Instr{Op: Append, D: list, In: row, Node: n})
		}
	default:
		c.emit(Instr{Op: Extend, D: list, A: more, Node: n})
		c.inheritOrder(more, list)
	}
	c.weigh(list, n, t)
}

// list compiles the operations that make a list.
func (c *compiler) list(n *ir.Node) Slot {
	switch n.Op {
	case ir.MakeList:
		return c.weigh(c.listOf(n), n, n.Type)
	case ir.Range:
		return c.span(n)
	case ir.Of, ir.Each, ir.DrawMany:
		return c.weigh(c.gather(n), n, n.Type)
	case ir.Faces:
		return c.pool(n, c.words(n.Args))
	}
	args := c.operands(n.Args)
	source := args[0][0]
	switch n.Op {
	case ir.Join:
		a, b := c.slots[source], c.slots[args[1][0]]
		if a.Const && b.Const && len(a.Items)+len(b.Items) <= maxFolded {
			return c.weigh(c.constantList(slices.Concat(a.Items, b.Items), n.Type), n, n.Type)
		}
		list := c.copyOf(source)
		c.extend(list, args[1][0], n, n.Type)
		return list
	case ir.Without:
		item := c.row(args[1], n.Type.Item)
		list := c.copyOf(source)
		c.emit(Instr{Op: Remove, D: list, In: item})
		return list
	case ir.Reverse:
		list := c.copyOf(source)
		c.emit(Instr{Op: Reverse, D: list})
		return list
	case ir.Sets:
		return c.produceList(Instr{Op: Sets, A: source}, n.Type)
	}
	rank := Instr{Op: Rank, A: source, B: c.number(ir.MaxItems), Cond: Lt}
	if n.Op != ir.Sort {
		rank.B = args[1][0]
		c.checkCount(n, rank.B)
	}
	if n.Op == ir.Highest {
		rank.Cond = Gt
	}
	return c.produceList(rank, n.Type)
}

func (c *compiler) listOf(n *ir.Node) Slot {
	var rows [][]Slot
	for _, item := range c.operands(n.Args) {
		rows = append(rows, c.row(item, n.Type.Item))
	}
	if items, ok := c.knownAll(slices.Concat(rows...)); ok && len(rows) <= MostItems(Width(n.Type.Item)) {
		return c.constantList(items, n.Type)
	}
	list := c.produceList(Instr{Op: Clear}, n.Type)
	for _, row := range rows {
		c.emit(Instr{Op: Append, D: list, In: row, Node: n, Safe: len(rows) <= MostItems(len(row))})
	}
	c.slots[list].rows = rows
	return list
}

func (c *compiler) span(n *ir.Node) Slot {
	args := c.words(n.Args)
	if ends, ok := c.knownAll(args); ok && uint64(ends[1]-ends[0]) < maxFolded && ends[0] <= ends[1] {
		items := make([]int64, ends[1]-ends[0]+1)
		for i := range items {
			items[i] = ends[0] + int64(i)
		}
		return c.constantList(items, n.Type)
	}
	return c.produceList(Instr{Op: Span, A: args[0], B: args[1], Node: n}, n.Type)
}

// gather builds the list of an Of, Each or DrawMany.
func (c *compiler) gather(n *ir.Node) Slot {
	if n.Op == ir.Of && (invariant(n.Args[1]) || c.repeatsOneValue(n)) {
		times := c.timesOf(n)
		row := c.row(c.expression(n.Args[1]), n.Type.Item)
		if known, ok := c.knownAll(append([]Slot{times}, row...)); ok && known[0] >= 0 && known[0] <= int64(maxFolded/len(row)) {
			return c.constantList(slices.Repeat(known[1:], int(known[0])), n.Type)
		}
		return c.produceList(Instr{Op: Fill, A: times, In: row}, n.Type)
	}
	var list Slot
	c.fused(c.of(n).effects, func() {
		list = c.produceList(Instr{Op: Clear}, n.Type)
		c.stream(n, visitor{node: n, orderless: true, into: list, visit: func(item value) {
			c.emit(Instr{Op: Append, D: list, In: c.row(item, n.Type.Item), Node: n})
		}})
	})
	return list
}

// repeatsOneValue reports whether an Of is sure to have an item, and they are all the same, as in `9 of enlist()`.
func (c *compiler) repeatsOneValue(n *ir.Node) bool {
	return n.Args[0].Op == ir.Const && n.Args[0].Value.N > 0 && !c.has(n.Args[1], rolls|assigns|requires)
}

// invariant reports whether evaluating a node once, or never, is as good as many times.
func invariant(n *ir.Node) bool {
	switch n.Op {
	case ir.Const, ir.Local:
		return true
	case ir.Field, ir.MakeRecord, ir.With:
		return !slices.ContainsFunc(n.Args, func(arg *ir.Node) bool { return !invariant(arg) })
	}
	return false
}

// timesOf evaluates and checks the count of an Of.
func (c *compiler) timesOf(n *ir.Node) Slot {
	times := c.word(n.Args[0])
	c.checkCount(n, times)
	c.check(n, ir.TooManyItems, times, Le, c.number(int64(MostItems(Width(n.Args[1].Type)))), None)
	return times
}
