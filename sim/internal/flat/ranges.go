package flat

import (
	"math"
	"slices"

	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/code"
)

// A fact is the values that an instruction's operands can have as it runs. Of a list, that is its length.
type fact struct {
	reached    bool
	a, b, c, d values
	in         []values
	safe       bool // it is arithmetic that cannot fault or reach the limit
}

// ranges follows the values of every slot along every path, by abstract interpretation. A branch or
// a check narrows them, so that `hits` is known to be 0 or 1, and a loop over it to turn only once.
type ranges struct {
	*Code
	facts []fact // by instruction

	now     []values   // by slot
	reached bool       // whether any trial is at this instruction
	labels  []label    // by instruction
	items   [][]values // by list and word, whatever the place in the code
	boxed   values     // the words of every box
	sums    []values   // by instruction: what arithmetic has given so far

	widens, exact, changed bool
}

// A label has the values of the slots that are live there, as trials come from above and from below.
type label struct {
	slots        []code.Slot
	above, below []values // nil if none does
	lastRound    []values // as below
}

func (c *Code) findRanges(live *liveness) []fact {
	const exactRounds, mostRounds, narrowings = 2, 40, 2
	r := c.newRanges(live)
	for round := 0; r.changed; round++ {
		if round == mostRounds {
			return nil
		}
		r.changed, r.widens = false, round >= exactRounds
		r.sweep()
	}
	// The values now hold all that can happen, so those that follow from them do too, and may be fewer.
	r.exact = true
	for range narrowings {
		r.sweep()
	}
	return r.facts
}

func (c *Code) newRanges(live *liveness) *ranges {
	n := len(live.instrs)
	r := &ranges{
		Code: c, facts: make([]fact, n), labels: make([]label, n), sums: slices.Repeat([]values{nothing}, n),
		now: slices.Repeat([]values{only(0)}, len(c.Slots)), items: make([][]values, c.Lists), boxed: nothing, changed: true,
	}
	for pc, slots := range live.at {
		r.labels[pc].slots = slices.Collect(slots.all())
	}
	for s, info := range c.Slots {
		if r.now[s] = only(info.Value); info.Stride > 0 {
			r.now[s], r.items[s] = only(int64(len(info.Items)/info.Stride)), slices.Repeat([]values{nothing}, info.Stride)
		}
		for i, word := range info.Items {
			r.items[s][i%info.Stride] = r.items[s][i%info.Stride].union(only(word))
		}
	}
	for box := range c.Boxes.Len() {
		for _, word := range c.Boxes.At(box)[1:] {
			r.boxed = r.boxed.union(only(word))
		}
	}
	return r
}

func (r *ranges) sweep() {
	for pc := range r.labels {
		l := &r.labels[pc]
		if l.above, l.lastRound = nil, l.below; r.exact {
			l.below = nil
		}
	}
	// What is read before it is written is read only by trials that have no use for it.
	for s, info := range r.Slots[1:] {
		if !info.Const {
			r.now[s+1] = anything
		}
	}
	r.reached = true
	for pc := range int32(len(r.facts)) {
		in, l := &r.Instrs[pc], &r.labels[pc]
		r.join(l.slots, l.above)
		r.join(l.slots, l.lastRound)
		r.reached = r.reached || in.Op == code.Entry
		if r.facts[pc].reached = r.reached; r.reached {
			r.note(&r.facts[pc], in)
			r.follow(pc, in)
		}
	}
}

// join lets in the trials that have jumped here.
func (r *ranges) join(slots []code.Slot, arriving []values) {
	if arriving == nil {
		return
	}
	for i, s := range slots {
		if r.reached {
			r.now[s] = r.now[s].union(arriving[i])
		} else {
			r.now[s] = arriving[i]
		}
	}
	r.reached = true
}

func (r *ranges) jump(from, to int32) {
	l := &r.labels[to]
	arriving, grown := &l.above, false
	if to <= from {
		arriving = &l.below
	}
	if *arriving == nil {
		*arriving, grown = slices.Repeat([]values{nothing}, len(l.slots)+1), true // never nil
	}
	for i, s := range l.slots {
		if old := (*arriving)[i]; old != r.now[s] {
			(*arriving)[i] = old.union(r.now[s])
			grown = grown || (*arriving)[i] != old
		}
	}
	r.changed = r.changed || grown && to <= from
}

func (r *ranges) note(f *fact, in *code.Instr) {
	f.a, f.b, f.c, f.in = r.now[in.A], r.now[in.B], r.now[in.C], f.in[:0]
	for _, s := range in.In {
		f.in = append(f.in, r.now[s])
	}
}

// set gives a slot its values. If there are none, no trial goes on.
func (r *ranges) set(s code.Slot, v values) {
	if r.reached = r.reached && !v.empty(); !r.Slots[s].Const && s != code.None {
		r.now[s] = v
	}
}

// assume keeps only the trials in which an instruction's A compares so with its B.
func (r *ranges) assume(cond code.Cond, in *code.Instr, f *fact) {
	r.set(in.A, f.a.where(cond, f.b))
	if in.B != in.A {
		r.set(in.B, f.b.where(cond.Swapped(), f.a))
	}
}

func (r *ranges) follow(pc int32, in *code.Instr) {
	f := &r.facts[pc]
	switch in.Op {
	case code.Nop, code.Tick, code.Toll, code.Weigh:
	case code.Jump:
		r.jump(pc, in.To)
	case code.Branch:
		if r.assume(in.Cond, in, f); r.reached {
			r.jump(pc, in.To)
		}
		r.reached = true
		r.assume(in.Cond.Not(), in, f)
	case code.Check:
		r.assume(in.Cond, in, f)
	case code.Table:
		before := make([]values, len(in.Out))
		for i, s := range in.Out {
			before[i] = r.now[s]
		}
		r.forget(in)
		r.jump(pc, in.To)
		for i, s := range in.Out {
			r.now[s] = before[i]
		}
	case code.Entry, code.Call, code.Pool, code.Lookup:
		r.forget(in)
		f.d = r.now[in.D]
	default:
		if r.isList(in.D) {
			r.followList(pc, in, f)
		} else if in.D != code.None {
			f.d = r.result(pc, in, f)
			r.set(in.D, f.d)
		}
	}
	r.reached = r.reached && !in.Op.Ends()
}

// held is whatever a lane can hold. It bounds a result only if the instruction is never removed, and so ejects the rest.
func (c *Code) held() values { return between(1-c.Limit, c.Limit-1) }

func (r *ranges) lengths() values { return between(0, r.Limit-1) }

// forget lets an instruction write anything.
func (r *ranges) forget(in *code.Instr) {
	if in.Op == code.Entry || in.Op == code.Call || in.Op == code.Table {
		r.include(&r.boxed, anything)
	}
	in.Writes(func(s code.Slot) {
		if r.now[s] = r.held(); r.isList(s) {
			r.now[s] = r.lengths()
			r.includeItems(s, func(int) values { return r.held() })
		}
	})
}

func (r *ranges) include(to *values, more values) {
	if both := to.union(more); both != *to {
		*to, r.changed = both, true
	}
}

func (r *ranges) includeItems(list code.Slot, item func(word int) values) {
	for word := range r.items[list] {
		r.include(&r.items[list][word], item(word))
	}
}

// widened gives up a bound of an instruction's result that is still moving after a few rounds, so that the rounds end.
func (r *ranges) widened(pc int32, v values) values {
	if r.exact {
		return v
	}
	old := r.sums[pc]
	if v = v.union(old); r.widens && !old.empty() && v != old {
		if v.gaps = 0; v.low < old.low {
			v.low = math.MinInt64
		}
		if v.high > old.high {
			v.high = math.MaxInt64
		}
	}
	r.sums[pc] = v
	return v
}

func (r *ranges) followList(pc int32, in *code.Instr, f *fact) {
	length, source, plus := r.now[in.D], in.A, func(a, b values) values { return arithmetic(code.Add, a, b) }
	switch in.Op {
	case code.Put:
		r.include(&r.items[in.D][in.N], f.a)
		return
	case code.Reverse:
		return
	case code.Clear:
		length = only(0)
	case code.Copy, code.Tidy:
		length = f.a
	case code.Append:
		length = plus(length, only(1))
	case code.Extend:
		length = plus(length, f.a)
	case code.Fill:
		length = f.a
	case code.Rank:
		length = arithmetic(code.Min, f.a, f.b)
	case code.Remove:
		length = plus(length, between(-1, 0))
	case code.Drop:
		length = arithmetic(code.Sub, length, f.a)
	case code.Draw:
		length = plus(length, only(-1))
		for word, s := range in.Out {
			r.set(s, r.items[in.D][word])
		}
	case code.Deal:
		length = arithmetic(code.Sub, length, f.a)
		r.set(in.Out[0], plus(f.in[0], f.a).intersect(r.lengths()))
		r.includeItems(in.Out[0], func(word int) values { return r.items[in.D][word] })
	case code.Sets:
		length = between(min(f.a.low, 1), f.a.high)
		r.includeItems(in.D, func(int) values { return between(1, f.a.high) })
	case code.Span:
		length = r.lengths()
		r.includeItems(in.D, func(int) values { return between(f.a.low, f.b.high) })
	case code.Unbox:
		length = r.lengths()
		r.includeItems(in.D, func(int) values { return r.boxed })
	}
	if in.Op == code.Append || in.Op == code.Fill {
		r.includeItems(in.D, func(word int) values { return f.in[word] })
	} else if r.isList(source) && in.Op != code.Sets {
		r.includeItems(in.D, func(word int) values { return r.items[source][word] })
	}
	if in.Op != code.Copy && in.Op != code.Clear {
		length = r.widened(pc, length)
	}
	r.set(in.D, length.intersect(r.lengths()))
}

// result returns the values of the word that an instruction writes.
func (r *ranges) result(pc int32, in *code.Instr, f *fact) values {
	a, b := f.a, f.b
	switch in.Op {
	case code.Move, code.Len:
		return a
	case code.Compare:
		return a.truths(in.Cond, b)
	case code.Select:
		if !a.has(0) {
			return b
		} else if a.single() {
			return f.c
		}
		return b.union(f.c)
	case code.Map:
		return r.mapped(r.Maps[in.N], a)
	case code.Get:
		return r.items[in.A][in.N]
	case code.Extreme:
		return r.items[in.A][0]
	case code.Die:
		return between(1, a.high)
	case code.Same:
		return flags
	case code.InBox:
		return flagsWith(true, !r.boxed.intersect(b).empty())
	case code.BoxLen:
		return between(0, ir.MaxItems)
	case code.Find, code.Count:
		return between(0, a.high)
	case code.Box:
		for _, item := range r.items[in.A] {
			r.include(&r.boxed, item)
		}
		return r.lengths()
	case code.BoxAdd:
		r.include(&r.boxed, b)
		return r.lengths()
	case code.Total:
		sum := arithmetic(code.Mul, a, r.items[in.A][0].union(only(0)))
		return r.widened(pc, between(sum.low, sum.high)).intersect(r.held())
	case code.Min, code.Max, code.And, code.Or:
		return arithmetic(in.Op, a, b)
	}
	v := arithmetic(in.Op, a, b)
	divides := in.Op != code.Add && in.Op != code.Sub && in.Op != code.Mul && in.Op != code.Abs
	f.safe = !v.empty() && r.fits(v.low) && r.fits(v.high) && !(divides && b.has(0))
	if v = r.widened(pc, v); in.Op == code.Bump {
		return v
	}
	return v.intersect(r.held())
}

func (r *ranges) mapped(m Map, index values) values {
	index, found := index.intersect(between(m.Low, m.Low+int64(len(m.Results))-1)), nothing
	if !index.short() && !index.empty() {
		results := m.Results[index.low-m.Low : index.high-m.Low+1]
		return between(slices.Min(results), slices.Max(results))
	}
	for n := index.low; n <= index.high; n++ {
		if index.has(n) {
			found = found.union(only(m.Results[n-m.Low]))
		}
	}
	return found
}

// arithmetic returns what an operation on two words can give without a fault.
func arithmetic(op code.Op, a, b values) values {
	const fewPairs = 16
	found := nothing
	try := func(x, y int64) {
		if n, _, ok := code.Calculate(op, x, y); ok {
			found = found.union(only(n))
		}
	}
	switch {
	case a.empty() || b.empty():
	case a.short() && b.short() && a.count()*b.count() <= fewPairs:
		for x := range a.all() {
			for y := range b.all() {
				try(x, y)
			}
		}
	case op == code.Min:
		return between(min(a.low, b.low), min(a.high, b.high))
	case op == code.Max:
		return between(max(a.low, b.low), max(a.high, b.high))
	case op == code.And, op == code.Or: // only ever of flags
		return flags
	case op == code.Mod && b.low > 0:
		return between(0, b.high-1)
	case op == code.Mod, !a.bounded(), !b.bounded(), op != code.Add && op != code.Bump && op != code.Sub && op != code.Mul && op != code.Abs && b.low <= 0:
		return anything
	case op == code.Abs:
		return between(max(a.low, -a.high, 0), max(-a.low, a.high))
	default: // it is monotonic in each operand
		try(a.low, b.low)
		try(a.low, b.high)
		try(a.high, b.low)
		try(a.high, b.high)
		found.gaps = 0
	}
	return found
}
