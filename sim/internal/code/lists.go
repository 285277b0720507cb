package code

import (
	"slices"

	"github.com/tableodds/tableodds/rules/ir"
)

func (c *compiler) isList(s Slot) bool { return c.slots[s].Stride > 0 }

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
	c.shown(value{list})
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
		v = append(v, c.unboxed(s, leaf))
		word++
	})
	return v
}

func (c *compiler) unboxed(word Slot, leaf *ir.Type) Slot {
	if leaf.Kind != ir.List {
		return word
	}
	if box, ok := c.known(word); ok {
		return c.constantList(c.boxes.At(int(box))[1:], leaf)
	}
	return c.produceList(Instr{Op: Unbox, A: word}, leaf)
}

// row returns a value of type t as the words of an item.
func (c *compiler) row(v value, n *ir.Node, t *ir.Type) (row []Slot) {
	Leaves(t, func(leaf *ir.Type) {
		s := v[len(row)]
		switch {
		case leaf.Kind != ir.List:
		case c.slots[s].Const:
			s = c.number(c.constantBox(c.slots[s].Items, leaf))
		default:
			c.shown(value{s})
			s = c.produce(Instr{Op: Box, A: s, Node: &ir.Node{Type: leaf, Pos: n.Pos}})
		}
		row = append(row, s)
	})
	return row
}

func nested(list *ir.Type) (found bool) {
	Leaves(list.Item, func(leaf *ir.Type) { found = found || leaf.Kind == ir.List })
	return found
}

// weigh holds a list of type t to the limit on items, if it has lists inside it.
func (c *compiler) weigh(list Slot, n *ir.Node, t *ir.Type) Slot {
	if nested(t) {
		c.emit(Instr{Op: Weigh, A: list, Node: &ir.Node{Type: t, Pos: n.Pos}})
	}
	return list
}

func (c *compiler) extend(list, more Slot, n *ir.Node, t *ir.Type) {
	c.emit(Instr{Op: Extend, D: list, A: more, Node: n})
	c.flows(more, list)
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
		item := c.row(args[1], n, n.Type.Item)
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
		rows = append(rows, c.row(item, n, n.Type.Item))
	}
	if items, ok := c.knownAll(slices.Concat(rows...)); ok && len(rows) <= ir.MaxItems {
		return c.constantList(items, n.Type)
	}
	list := c.produceList(Instr{Op: Clear}, n.Type)
	for _, row := range rows {
		c.emit(Instr{Op: Append, D: list, In: row, Node: n})
	}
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
	if n.Op == ir.Of && steadyItem(n.Args[1]) {
		times := c.timesOf(n)
		row := c.row(c.expression(n.Args[1]), n, n.Type.Item)
		if known, ok := c.knownAll(append([]Slot{times}, row...)); ok && known[0] >= 0 && known[0] <= int64(maxFolded/len(row)) {
			return c.constantList(slices.Repeat(known[1:], int(known[0])), n.Type)
		}
		return c.produceList(Instr{Op: Fill, A: times, In: row}, n.Type)
	}
	var list Slot
	c.fused(c.of(n).effects, func() {
		list = c.produceList(Instr{Op: Clear}, n.Type)
		c.stream(n, visitor{node: n, orderless: true, into: list, visit: func(item value) {
			c.emit(Instr{Op: Append, D: list, In: c.row(item, n, n.Type.Item), Node: n})
		}})
	})
	return list
}

// steadyItem reports whether evaluating a node once, or never, is as good as many times.
func steadyItem(n *ir.Node) bool {
	switch n.Op {
	case ir.Const, ir.Local:
		return true
	case ir.Field, ir.MakeRecord, ir.With:
		return !slices.ContainsFunc(n.Args, func(arg *ir.Node) bool { return !steadyItem(arg) })
	}
	return false
}

// timesOf evaluates and checks the count of an Of.
func (c *compiler) timesOf(n *ir.Node) Slot {
	times := c.word(n.Args[0])
	c.checkCount(n, times)
	c.check(n, ir.TooManyItems, times, Le, c.number(ir.MaxItems), None)
	return times
}

// summary compiles the operations that make a word of a list.
func (c *compiler) summary(n *ir.Node) Slot {
	source := n.Args[0]
	switch {
	case n.Op == ir.In:
		return c.membership(n)
	case streams(source) && (n.Op == ir.Sum || n.Op == ir.Any || n.Op == ir.All || n.Op == ir.Len),
		streams(source) && n.Op == ir.Count && isWord(n.Args[1].Type) && steadyItem(n.Args[1]):
		return c.runningTotal(n)
	case source.Op == ir.Of && (n.Op == ir.Least || n.Op == ir.Greatest):
		return c.runningExtreme(n)
	}
	args := c.operands(n.Args)
	list := args[0][0]
	switch n.Op {
	case ir.Len:
		return c.length(list)
	case ir.Count:
		return c.produce(Instr{Op: Count, A: list, In: c.row(args[1], n, source.Type.Item)})
	case ir.IndexOf:
		c.shown(args[0])
		return c.produce(Instr{Op: Find, A: list, In: c.row(args[1], n, source.Type.Item)})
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
	return c.produce(Instr{Op: Total, A: list, Node: n})
}

func (c *compiler) membership(n *ir.Node) Slot {
	const fewItems = 6
	if within := n.Args[1]; within.Op == ir.Range {
		args := c.words([]*ir.Node{n.Args[0], within.Args[0], within.Args[1]})
		return c.calculate(And, c.compare(args[0], Ge, args[1]), c.compare(args[0], Le, args[2]), n)
	}
	args := c.operands(n.Args)
	list, item := args[1][0], c.row(args[0], n, n.Args[1].Type.Item)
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
	op, start := Min, int64(1<<63-1)
	if n.Op == ir.Greatest {
		op, start = Max, -1<<63
	}
	of := n.Args[0]
	times := c.timesOf(of)
	c.check(n, ir.EmptyList, times, Gt, c.number(0), None)
	best := c.copyOf(c.number(start))
	c.repeat(of, times, c.of(of.Args[1]).effects, func() {
		c.emit(Instr{Op: op, D: best, A: best, B: c.word(of.Args[1])})
	})
	return best
}
