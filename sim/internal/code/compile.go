package code

import (
	"errors"
	"slices"

	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/words"
)

// A Purpose is what the code is for.
type Purpose uint8

// The purposes.
const (
	Playing      Purpose = iota
	Solving              // tail calls keep no frame, so that "roll again" is a loop in the graph
	SolvingTails         // as Solving, but explosions are loops, which can be followed as far as need be
	Ending               // as Solving, but only whether a trial ends is kept, not its result
)

// Inlining stops at these sizes, in nodes, since it can double the code at each level of calls.
const (
	inlineTotal = 60_000
	inlineSmall = 12
	inlineDepth = 40

	// A small rule that calls itself is inlined this deep first. Its arguments often
	// show that it goes no further: "roll again, but the second result stands".
	inlineRecursive, recursiveCopies = 400, 2
)

// maxSize bounds the slots, operands and constant words of a program, and so the
// compiler's memory. It takes records with thousands of fields to pass it.
const maxSize = 3 << 20

// ErrTooLarge is the refusal of a program past maxSize.
var ErrTooLarge = errors.New("the rule is too large to compile")

// grow counts towards maxSize, and abandons the compilation once that is passed.
func (c *compiler) grow(size int) {
	if c.size += size; c.size > maxSize {
		panic(ErrTooLarge)
	}
}

// Compile compiles a program. Its only error is ErrTooLarge.
func Compile(p *ir.Program, purpose Purpose) (*Code, error) { return compile(p, purpose, passes) }

func compile(p *ir.Program, purpose Purpose, passes []pass) (_ *Code, err error) {
	defer func() {
		if r := recover(); r == ErrTooLarge {
			err = ErrTooLarge
		} else if r != nil {
			panic(r)
		}
	}()
	c := &compiler{
		source:  p,
		facts:   facts{internRecords(p), map[*ir.Node]nodeFacts{}, make([]*funcFacts, len(p.Funcs))},
		purpose: purpose,
		inOrder: nearOverflow(p),
		slots:   make([]slot, 1),
		consts:  map[int64]Slot{},
		lists:   map[listKey]Slot{},
		entries: map[int]label{},
		hoisted: map[int][]Instr{},
		boxes:   new(words.Table),
		frame:   &frame{depth: -1},
	}
	result := c.call(&ir.Node{Op: ir.Call, Type: p.Funcs[0].Result, Pos: p.Funcs[0].Pos})
	if purpose == Ending {
		result = nil
	}
	c.emit(Instr{Op: Finish, In: c.observed(result)})
	c.inFunction = true
	for i := 0; i < len(c.called); i++ {
		c.function(c.called[i])
	}
	return c.finish(passes), nil
}

// A value is the slots that hold it, one for each of its type's Leaves. A list in
// a record that came out of a list stays in its box until something looks inside.
type value []Slot

type label int32

type slot struct {
	SlotInfo
	boxed   *ir.Type // for a word that is a box, the type of its list
	box     Slot     // for a temporary list that came out of a box, that box
	owner   *frame   // the frame that may assign to it; nil for a temporary
	written int      // the last instruction so far that writes it
	flag    bool     // a temporary that is 0 or 1
	ordered bool     // a list whose order is seen
	rows    [][]Slot // of a list that is written out: its items, as they were then
	sources []Slot   // lists whose order passes into this one
}

// A frame is a rule being compiled, inlined or not.
type frame struct {
	*funcFacts
	variables   []ir.Variable
	locals      []value
	depth       int32 // calls inlined round it
	result      value
	straight    bool // its one return is at its end
	exit        label
	next, leave label // of the innermost loop
}

type compiler struct {
	facts
	source  *ir.Program // as it was given
	purpose Purpose
	inOrder bool // sums are added up just as they are written
	size    int
	lists   map[listKey]Slot
	instrs  []Instr
	labels  []int // the instruction at each
	slots   []slot
	consts  map[int64]Slot
	boxes   *words.Table
	frame   *frame
	loops   int32 // round the code being emitted
	open    []openRegion
	hoisted map[int][]Instr // by the Fuse that they go in front of
	called  []int           // the funcs that are not inlined
	entries map[int]label

	inFunction bool // the rule being run is done, and these are the ones that it calls
}

func (c *compiler) emit(in Instr) {
	c.grow(2 + (len(in.In)+len(in.Out))/8)
	in.Writes(func(s Slot) { c.slots[s].written = len(c.instrs) })
	c.instrs = append(reserve(c.instrs), in)
}

// reserve doubles a slice that is full. Append grows a long one by a quarter, and so copies it far more often.
func reserve[T any](s []T) []T {
	if len(s) < cap(s) {
		return s
	}
	return slices.Grow(s, max(len(s), 16))
}

// produce emits an instruction whose D is a new word.
func (c *compiler) produce(in Instr) Slot {
	in.D = c.newSlot(SlotInfo{})
	c.slots[in.D].flag = in.Op == Compare || in.Op == Chance
	c.emit(in)
	return in.D
}

// produceList emits an instruction whose D is a new list.
func (c *compiler) produceList(in Instr, t *ir.Type) Slot {
	in.D = c.newSlot(SlotInfo{Stride: Width(t.Item)})
	c.emit(in)
	return in.D
}

func (c *compiler) newSlot(info SlotInfo) Slot {
	c.grow(1 + len(info.Items)/8)
	c.slots = append(reserve(c.slots), slot{SlotInfo: info, written: -1})
	return Slot(len(c.slots) - 1)
}

func (c *compiler) newValue(t *ir.Type) (v value) {
	Leaves(t, func(leaf *ir.Type) {
		var info SlotInfo
		if leaf.Kind == ir.List {
			info.Stride = Width(leaf.Item)
		}
		v = append(v, c.newSlot(info))
	})
	return v
}

func (c *compiler) newLabel() label {
	c.labels = append(c.labels, -1)
	return label(len(c.labels) - 1)
}

func (c *compiler) mark(l label) { c.labels[l] = len(c.instrs) }

func (c *compiler) jump(l label) { c.emit(Instr{Op: Jump, To: int32(l)}) }

func (c *compiler) move(to, from Slot) {
	switch {
	case to == from:
	case c.slots[to].boxed != nil:
		c.emit(Instr{Op: Move, D: to, A: c.boxed(from, c.slots[to].boxed)})
	case c.slots[to].Stride == 0:
		c.emit(Instr{Op: Move, D: to, A: from})
	default:
		from = c.unboxed(from)
		c.emit(Instr{Op: Copy, D: to, A: from})
		c.inheritOrder(from, to)
	}
}

// inheritOrder notes that if the order of one list is seen, so is that of its source.
func (c *compiler) inheritOrder(from, to Slot) {
	c.slots[to].sources = append(c.slots[to].sources, from)
}

// observed returns a value with its lists unboxed, and notes that their order is seen.
func (c *compiler) observed(v value) (open value) {
	for _, s := range v {
		s = c.unboxed(s)
		c.slots[s].ordered, open = true, append(open, s)
	}
	return open
}

// like returns new slots that can hold a value as it is.
func (c *compiler) like(v value) (fresh value) {
	for _, s := range v {
		fresh = append(fresh, c.newSlot(SlotInfo{Stride: c.slots[s].Stride}))
		c.slots[len(c.slots)-1].boxed = c.slots[s].boxed
	}
	return fresh
}

func (c *compiler) copyOf(s Slot) Slot {
	fresh := c.like(value{s})[0]
	c.move(fresh, s)
	return fresh
}

// snapshot returns a slot that keeps its value whatever the current rule assigns.
func (c *compiler) snapshot(s Slot) Slot {
	if c.slots[s].owner == c.frame {
		return c.copyOf(s)
	}
	return s
}

// moveAll assigns a whole value at once, as in `a = { x: a.y, y: a.x }`.
func (c *compiler) moveAll(to, from value) {
	from = slices.Clone(from)
	overwritten := map[Slot]bool{}
	for i, s := range from {
		if overwritten[s] {
			from[i] = c.copyOf(s)
		}
		overwritten[to[i]] = to[i] != s
	}
	for i := range to {
		c.move(to[i], from[i])
	}
}

// declare gives a local its first value. The parts that never change take no slot of their own.
func (c *compiler) declare(local int, v value) {
	c.grow(len(v) / 16)
	slots := make(value, len(v))
	for i, s := range v {
		if c.frame.changed[local][i] {
			slots[i] = c.copyOf(s)
			c.slots[slots[i]].owner = c.frame
		} else {
			slots[i] = c.snapshot(s)
		}
		if info := &c.slots[slots[i]]; info.variable == nil {
			info.variable, info.word = &c.frame.variables[local], i
		}
	}
	c.frame.locals[local] = slots
}

func (c *compiler) call(n *ir.Node) (result value) {
	args, callee := c.operands(n.Args), c.ofFunc(n.Index)
	depth := c.frame.depth + 1
	firstCopy := !callee.recursive && !callee.emitted // needed in any case
	fits := firstCopy || callee.size <= inlineSmall || len(c.instrs)+callee.size <= inlineTotal
	if callee.recursive {
		fits = fits && !c.inFunction && callee.inlining < recursiveCopies && callee.size <= inlineRecursive
	}
	if depth == 0 || fits && depth <= inlineDepth {
		callee.emitted = true
		callee.inlining++
		c.fused(callee.effects, func() { result = c.body(n.Index, args, depth) })
		callee.inlining--
		return result
	}
	if _, ok := c.entries[n.Index]; !ok {
		c.entries[n.Index] = c.newLabel()
		c.called = append(c.called, n.Index)
	}
	result = c.newValue(n.Type)
	c.emit(Instr{Op: Call, To: int32(c.entries[n.Index]), Depth: depth, In: c.observed(slices.Concat(args...)), Out: result, Node: n})
	return result
}

// function compiles a rule that is really called.
func (c *compiler) function(index int) {
	fn := c.program.Funcs[index]
	args := make([]value, fn.Args)
	for i := range args {
		args[i] = c.newValue(fn.Locals[i].Type)
	}
	c.mark(c.entries[index])
	enter := len(c.instrs)
	c.emit(Instr{Op: Enter, Out: slices.Concat(args...)})
	result := c.body(index, args, 0)
	c.emit(Instr{Op: Return, In: c.observed(result)})
	c.instrs[enter].N = c.stepsSince(enter)
}

func (c *compiler) body(index int, args []value, depth int32) value {
	fn, caller := c.program.Funcs[index], c.frame
	c.frame = &frame{funcFacts: c.ofFunc(index), variables: fn.Locals, locals: make([]value, len(fn.Locals)), depth: depth, exit: c.newLabel()}
	defer func() { c.frame = caller }()
	for i, arg := range args {
		c.declare(i, arg)
	}
	// A rule that returns only at its very end can hand over the slots that it has.
	last := fn.Body
	for last.Op == ir.Block && len(last.Args) > 0 {
		last = last.Args[len(last.Args)-1]
	}
	c.frame.straight = c.frame.returns == 1 && last.Op == ir.Return
	c.statement(fn.Body)
	// No path falls off the end, but one that folding cannot rule out must set no slot live.
	if last.Op != ir.Return {
		c.emit(Instr{Op: Fail, Node: &ir.Node{Op: ir.Fail, Pos: fn.Pos, Text: "this rule ended without a `return`"}})
	}
	if c.mark(c.frame.exit); c.frame.result == nil { // it can only fail
		return c.newValue(fn.Result)
	}
	return c.frame.result
}

func (c *compiler) returning(n *ir.Node) {
	v := c.rolled(n.Args[0])
	if c.frame.straight {
		c.frame.result = v
		return
	}
	if c.frame.result == nil {
		c.frame.result = c.like(v)
	}
	c.moveAll(c.frame.result, v)
	c.jump(c.frame.exit)
}
