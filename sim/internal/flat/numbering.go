package flat

import (
	"github.com/tableodds/tableodds/sim/internal/code"
)

// A numbering gives equal numbers to words that are sure to be equal.
type numbering struct {
	*Code
	facts []fact
	live  *liveness

	of        []int       // by slot; of a list, the number of its items
	lengths   []int       // by list
	functions []*function // by slot
	known     []number    // by number
	numbers   map[operation]int
	orders    map[[2]int]code.Cond // the ways in which two numbers are known not to compare
	learned   []order
	oldest    int // the first number since trials could last come in, who bring no slots but those that were live
}

// A number stands for a value.
type number struct {
	holder code.Slot // a slot that was given it
	operation
}

type operation struct {
	op      code.Op
	cond    code.Cond
	n       int64
	a, b, c int
}

// An order is an entry in orders, with where it was learned and what the entry was before.
type order struct {
	pc     int32
	pair   [2]int
	before code.Cond
}

// numberValues acts on the ranges: it drops the checks and branches that are settled, and puts in the words that
// never vary. It also reads each word from the first slot that has it, so that copies and repeated work become dead.
func (c *Code) numberValues() {
	live := c.findLiveness()
	v := &numbering{
		Code: c, facts: c.findRanges(live), live: live, of: make([]int, len(c.Slots)), lengths: make([]int, c.Lists),
		functions: make([]*function, len(c.Slots)), known: make([]number, 1), numbers: map[operation]int{}, orders: map[[2]int]code.Cond{},
	}
	if v.facts == nil {
		return
	}
	for s := range c.Slots[1:] {
		v.renumber(code.Slot(s+1), true)
	}
	first, loopEnds := c.firstJumps(), c.loopEnds()
	for pc := range int32(len(v.facts)) {
		// Where paths meet, whatever was written or learned on only some of them is unknown.
		if from := first[pc]; from >= 0 {
			v.forget(min(from+1, pc), max(pc, loopEnds[pc]))
		}
		if in := &c.Instrs[pc]; v.facts[pc].reached {
			v.follow(pc, in, &v.facts[pc])
		} else if in.Op != code.Finish {
			*in = code.Instr{Op: code.Fail}
		}
	}
}

func (v *numbering) fresh(holder code.Slot, o operation) int {
	v.known = append(v.known, number{holder, o})
	return len(v.known) - 1
}

func (v *numbering) renumber(s code.Slot, resized bool) {
	if v.of[s], v.functions[s] = v.fresh(s, operation{}), nil; v.isList(s) && resized {
		v.lengths[s] = v.fresh(code.None, operation{})
	}
}

// constant returns the slot of a number, which may be new.
func (v *numbering) constant(n int64) code.Slot {
	s := v.number(n)
	if int(s) == len(v.of) {
		v.of, v.functions = append(v.of, v.fresh(s, operation{})), append(v.functions, nil)
	}
	return s
}

func (v *numbering) overwrite(in *code.Instr) {
	if in.Op == code.Entry {
		v.oldest = len(v.known)
	}
	in.Writes(func(s code.Slot) { v.renumber(s, in.Op != code.Put) })
}

func (v *numbering) forget(from, to int32) {
	for pc := from; pc < to; pc++ {
		v.overwrite(&v.Instrs[pc])
	}
	for last := len(v.learned) - 1; last >= 0 && v.learned[last].pc >= from; last-- {
		v.orders[v.learned[last].pair], v.learned = v.learned[last].before, v.learned[:last]
	}
}

// holder returns a slot that still has a number, or None.
func (v *numbering) holder(number int) code.Slot {
	if s := v.known[number].holder; v.of[s] == number && (number >= v.oldest || v.Slots[s].Const) {
		return s
	}
	return code.None
}

func (v *numbering) give(s code.Slot, number int, f *function) {
	if v.holder(number) == code.None {
		v.known[number].holder = s
	}
	v.of[s], v.functions[s] = number, f
}

// simplest makes an operand a constant, or the first slot that has its value.
func (v *numbering) simplest(operand *code.Slot, possible values) {
	switch {
	case int(*operand) < v.Lists:
	case possible.single() && v.fits(possible.low):
		*operand = v.constant(possible.low)
	case v.holder(v.of[*operand]) != code.None:
		*operand = v.holder(v.of[*operand])
	}
}

func (v *numbering) follow(pc int32, in *code.Instr, f *fact) {
	v.simplest(&in.A, f.a)
	v.simplest(&in.B, f.b)
	v.simplest(&in.C, f.c)
	for i := range in.In {
		if in.Op != code.Table {
			v.simplest(&in.In[i], f.in[i])
		}
	}
	switch {
	case in.Op == code.Check, in.Op == code.Branch:
		v.test(pc, in, f)
	case in.Op == code.Drop && f.a == only(0):
		in.Op = code.Nop
	case in.Op == code.Len && !f.d.single():
		v.known[v.lengths[in.A]].holder = in.D // a Len costs nothing, so it is never replaced
		v.give(in.D, v.lengths[in.A], nil)
	case onlyWorksOut(in) || code.Add <= in.Op && in.Op <= code.Abs:
		in.Safe = in.Safe || f.safe && in.Op != code.Bump
		v.workOut(pc, in, f)
	default:
		v.overwrite(in)
	}
}

func (v *numbering) workOut(pc int32, in *code.Instr, f *fact) {
	if same := v.sameAs(in, f); same != code.None {
		*in = code.Instr{Op: code.Move, D: in.D, A: same}
	}
	var composed *function
	if in.Op != code.Move {
		composed = v.compose(pc, in, f)
	}
	if in.Op == code.Move {
		v.give(in.D, v.of[in.A], v.functions[in.A])
		return
	}
	o := operation{in.Op, in.Cond, int64(in.N), v.of[in.A], v.of[in.B], v.of[in.C]}
	if v.numbers[o] < max(v.oldest, 1) {
		v.numbers[o] = v.fresh(code.None, o)
	}
	if s := v.holder(v.numbers[o]); s != code.None {
		*in = code.Instr{Op: code.Move, D: in.D, A: s}
	}
	v.give(in.D, v.numbers[o], composed)
}

// sameAs returns a slot that the ranges show to have an instruction's result already, or None.
func (v *numbering) sameAs(in *code.Instr, f *fact) code.Slot {
	adds, always := in.Op == code.Add || in.Op == code.Bump, func(cond code.Cond) bool { return f.a.where(cond.Not(), f.b).empty() }
	switch {
	case f.d.single() && v.fits(f.d.low) && onlyWorksOut(in):
		return v.constant(f.d.low)
	case in.Op == code.Select && (!f.a.has(0) || in.B == in.C):
		return in.B
	case in.Op == code.Select && f.a.single():
		return in.C
	case (adds || in.Op == code.Sub) && f.b == only(0), (in.Op == code.Mul || in.Op == code.Div || in.Op == code.DivCeil) && f.b == only(1),
		(in.Op == code.Min || in.Op == code.And) && always(code.Le), (in.Op == code.Max || in.Op == code.Or) && always(code.Ge):
		return in.A
	case adds && f.a == only(0), in.Op == code.Mul && f.a == only(1),
		(in.Op == code.Min || in.Op == code.And) && always(code.Ge), (in.Op == code.Max || in.Op == code.Or) && always(code.Le):
		return in.B
	}
	return code.None
}

// test decides a Check or Branch if it can, and learns what holds for the trials that go past it.
func (v *numbering) test(pc int32, in *code.Instr, f *fact) {
	past := func() code.Cond {
		if in.Op == code.Branch {
			return in.Cond.Not()
		}
		return in.Cond
	}
	goesOn := f.a.truths(past(), f.b)
	if !goesOn.single() {
		v.testDirectly(pc, in, f)
	}
	pair := [2]int{v.of[in.A], v.of[in.B]}
	possible := (code.Lt | code.Eq | code.Gt) &^ v.orders[pair]
	if pair[0] == pair[1] {
		possible = code.Eq
	}
	switch {
	case goesOn == only(1), possible&^past() == 0:
		in.Op = code.Nop
	case in.Op == code.Branch && in.To <= pc:
	case in.Op == code.Branch && (goesOn == only(0) || possible&past() == 0):
		*in = code.Instr{Op: code.Jump, To: in.To}
	default:
		from := pc // the trials that a Branch sends on ahead do not learn it
		if in.Op == code.Branch {
			from++
		}
		v.learned = append(v.learned, order{from, pair, v.orders[pair]})
		v.orders[pair] |= past().Not()
	}
}

// testDirectly makes a test of something worked out, such as a flag, into one of what it was worked out from.
func (v *numbering) testDirectly(pc int32, in *code.Instr, f *fact) {
	if !v.Slots[in.B].Const {
		return
	}
	made, ifFalse := v.known[v.of[in.A]], in.Cond.Holds(0, f.b.low)
	if made.op == code.Compare && ifFalse != in.Cond.Holds(1, f.b.low) && v.holder(made.a) != code.None && v.holder(made.b) != code.None {
		if ifFalse {
			made.cond = made.cond.Not()
		}
		in.Cond, in.A, in.B = made.cond, v.holder(made.a), v.holder(made.b)
		return
	}
	asFlag := code.Instr{Op: code.Compare, A: in.A, Cond: in.Cond, B: in.B}
	if holds := v.tabulate(&asFlag, f); holds != nil {
		if cond, bound, ok := holds.asComparison(); ok {
			in.Cond, in.A, in.B = cond, v.holder(holds.root), v.constant(bound)
		}
	}
}
