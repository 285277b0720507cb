package avx2

import (
	"math"

	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/lanes"
)

func (t *translator) onLists(in *lanes.Instr) bool {
	switch in.Op {
	case code.Get:
		t.get(in.From, t.read(in.B), 1, in.Fields)
	case code.Put:
		t.put(in.List, t.read(in.B), 1, t.wordsOf(in.Fields), true)
	case code.Append:
		t.put(in.List, t.read(in.List.Len), 0, t.wordsOf(in.Fields), true)
		length, d := t.inRegister(t.read(in.List.Len), v0), t.fresh()
		t.op(psubw, d, length, active)
		t.ejectIfLonger(d, in.List)
		t.write(in.List.Len, d, false)
	case code.Draw:
		t.draw(in)
	default:
		whole := t.onWholeLists(in)
		if whole != nil {
			t.spill()
			whole(in)
		}
		return whole != nil
	}
	return true
}

// onWholeLists returns what writes an instruction that goes through a list, or nil if it is left to Go.
func (t *translator) onWholeLists(in *lanes.Instr) func(*lanes.Instr) {
	const mostSorted = 16
	single := in.From != nil && in.From.Stride == 1
	switch op := in.Op; {
	case op == code.Copy:
		return t.copyList
	case op == code.Extend:
		return t.extend
	case op == code.Fill:
		return t.fill
	case op == code.Drop:
		return t.drop
	case op == code.Remove:
		return t.remove
	case !single:
	case op == code.Deal && in.Bag:
		return t.deal
	case op == code.Find, op == code.Count, op == code.Total, op == code.Extreme:
		return t.reduce
	case op == code.Rank && t.ranked(in) <= mostSorted:
		return t.rank
	case in.Largest:
		return t.largestSet
	}
	return nil
}

// ejectIfLonger uses v0.
func (t *translator) ejectIfLonger(length operand, list *lanes.List) {
	t.op(pcmpgtw, v0, length, t.all(list.Cap))
	t.eject(v0)
}

// eachRow is eachItem for work that is the same for every word. It is given the rows of a long list
// of words four at a time, and so may go on into the spare ones. It changes length.
func (t *translator) eachRow(length operand, most, stride int, body func(row func(*lanes.List) operand)) {
	const atOnce = 4
	if stride == 1 && most > fewRows {
		t.op(paddw, length, length, t.all(atOnce-1))
		t.shift(psraw, length, length, 2)
		most, stride = (most+atOnce-1)/atOnce, atOnce
	}
	t.eachItem(length, most, stride, func(i item) {
		for word := range stride {
			body(func(list *lanes.List) operand { return i.of(&lanes.List{First: list.First, Stride: stride}, word) })
		}
	})
}

func (t *translator) copyList(in *lanes.Instr) {
	const mostWritten = 256 // words of a constant list, which then takes no room in the cache
	if items, known := t.known[in.From.Len]; known && items <= in.List.Cap && items*in.List.Stride <= mostWritten {
		for word := range lanes.Row(items * in.List.Stride) {
			if value := t.known[in.From.First+word]; word == 0 || value != t.known[in.From.First+word-1] {
				t.move(w0, t.all(value))
			}
			t.overwrite(stored(in.List.First+word), w0, v0, in.Masked)
		}
		t.overwrite(stored(in.List.Len), t.all(items), v0, in.Masked)
		return
	}
	t.move(w0, stored(in.From.Len))
	t.move(w1, w0)
	t.eachRow(w1, min(in.From.Cap, in.List.Cap), in.List.Stride, func(row func(*lanes.List) operand) {
		t.overwrite(row(in.List), row(in.From), v0, in.Masked)
	})
	t.setLength(in, w0)
}

func (t *translator) setLength(in *lanes.Instr, length operand) {
	t.ejectIfLonger(length, in.List)
	t.overwrite(stored(in.List.Len), length, v0, in.Masked)
}

func (t *translator) fill(in *lanes.Instr) {
	t.move(w0, stored(in.A))
	t.eachItem(w0, in.List.Cap, in.List.Stride, func(i item) {
		for _, f := range in.Fields {
			t.overwrite(i.of(in.List, f.Word), stored(f.Row), v0, in.Masked)
		}
	})
	t.setLength(in, w0)
}

// whileLonger is eachItem with only those lanes active that have the item. It uses w4.
func (t *translator) whileLonger(length operand, most, stride int, body func(item)) {
	t.move(w4, active)
	t.eachItem(length, most, stride, func(i item) {
		t.op(pcmpgtw, v0, length, t.number(i))
		t.op(pand, active, active, v0)
		body(i)
	})
	t.move(active, w4)
}

func (t *translator) extend(in *lanes.Instr) {
	t.move(w0, stored(in.From.Len))
	t.move(v2, stored(in.List.Len))
	t.whileLonger(w0, in.From.Cap, in.List.Stride, func(i item) {
		words := make([]word, in.List.Stride)
		for place := range words {
			words[place] = word{i.of(in.From, place), place}
		}
		t.put(in.List, v2, 0, words, len(words) > 1)
		t.op(psubw, v2, v2, active)
	})
	t.ejectIfLonger(v2, in.List)
	t.move(stored(in.List.Len), v2)
}

// remove takes out the first item equal to the fields, by moving up the rows after it.
func (t *translator) remove(in *lanes.Instr) {
	list, length, found := in.List, w0, w1
	t.move(length, stored(list.Len))
	t.clear(found)
	t.eachItem(length, list.Cap, list.Stride, func(i item) {
		t.op(pcmpgtw, v2, length, t.number(i))
		t.op(pand, v2, v2, active)
		for _, f := range in.Fields {
			t.op(pcmpeqw, v0, t.inRegister(stored(f.Row), v0), i.of(list, f.Word))
			t.op(pand, v2, v2, v0)
		}
		t.op(por, found, found, v2)
		for word := range list.Stride {
			t.blend(v1, t.inRegister(i.of(list, word), v1), i.of(list, list.Stride+word), found)
			t.move(i.of(list, word), v1)
		}
	})
	t.op(paddw, length, length, found)
	t.move(stored(list.Len), length)
}

// drop moves the rows up by one item, then by two, by four and so on, in the lanes whose count has that bit.
func (t *translator) drop(in *lanes.Instr) {
	list, length, count, rows := in.List, w0, w1, w2
	t.move(w4, active)
	t.move(length, stored(list.Len))
	t.op(pand, count, active, stored(in.A))
	for items := 1; items <= list.Cap; items *= 2 {
		none := t.newLabel()
		t.op(pand, active, count, t.all(items))
		t.unary(ptest, active, active)
		t.jumpIf(zero, none)
		t.op(psubw, length, length, active)
		t.op(pcmpgtw, active, active, t.all(0))
		t.move(rows, length)
		t.eachRow(rows, list.Cap-items, list.Stride, func(row func(*lanes.List) operand) {
			t.overwrite(row(list), row(&lanes.List{First: list.Word(items, 0)}), v0, true)
		})
		t.mark(none)
	}
	t.move(active, w4)
	t.move(stored(list.Len), length)
}

// reduce does a Find, Count, Total or Extreme.
func (t *translator) reduce(in *lanes.Instr) {
	length, result, wanted, other := w0, w1, w2, w3
	t.move(length, stored(in.From.Len))
	t.clear(result)
	t.clear(other)
	switch in.Op {
	case code.Find, code.Count:
		t.move(wanted, stored(in.Fields[0].Row))
		t.op(pcmpeqw, other, other, other)
	case code.Extreme:
		t.move(result, stored(in.From.First))
	}
	t.eachItem(length, in.From.Cap, 1, func(i item) {
		word := i.of(in.From, 0)
		if in.Op == code.Find { // it counts the items before the first that is equal
			t.op(pcmpeqw, v0, wanted, word)
			t.op(pandn, other, v0, other)
			t.op(psubw, result, result, other)
			return
		}
		t.op(pcmpgtw, v1, length, t.number(i))
		switch in.Op {
		case code.Count:
			t.op(pcmpeqw, v0, wanted, word)
			t.op(pand, v0, v0, v1)
			t.op(psubw, result, result, v0)
		case code.Total:
			t.op(pand, v0, v1, word)
			t.op(paddsw, result, result, v0)
			t.unary(pabsw, v0, result)
			t.op(por, other, other, v0)
		default:
			t.blend(v0, result, word, v1)
			t.op(better(in.Cond), result, result, v0)
		}
	})
	switch in.Op {
	case code.Find:
		t.op(pcmpgtw, v0, length, result)
		t.op(paddw, result, result, t.all(1))
		t.op(pand, result, result, v0)
	case code.Total:
		t.eject(other)
	}
	t.overwrite(stored(in.D), result, v0, in.Masked)
}

// better returns the instruction that picks the higher of two words if cond is Gt, and otherwise the lower.
func better(cond code.Cond) opcode {
	if cond == code.Gt {
		return pmaxsw
	}
	return pminsw
}

// ranked is the most items that a Rank can keep.
func (t *translator) ranked(in *lanes.Instr) int {
	most := min(in.From.Cap, in.List.Cap)
	if keep, known := t.known[in.B]; known {
		most = min(most, max(keep, 0))
	}
	return most
}

// rank passes each item down the best so far, keeping the better at each place.
func (t *translator) rank(in *lanes.Instr) {
	length, worse, worst := w0, pmaxsw, math.MaxInt16
	if in.Cond == code.Gt {
		worse, worst = pminsw, math.MinInt16
	}
	best := []operand{w1, w2, w3, w4}
	for len(best) < t.ranked(in) {
		best = append(best, stored(t.newRows(1)))
	}
	best = best[:t.ranked(in)]
	t.move(length, stored(in.From.Len))
	t.move(v2, t.all(worst))
	for _, place := range best {
		t.move(place, v2)
	}
	t.eachItem(length, in.From.Cap, 1, func(i item) {
		t.op(pcmpgtw, v0, length, t.number(i))
		t.blend(v0, v2, i.of(in.From, 0), v0)
		for _, place := range best {
			t.op(better(in.Cond), v1, v0, place)
			t.op(worse, v0, v0, place)
			t.move(place, v1)
		}
	})
	for i, place := range best {
		t.overwrite(stored(in.List.Word(i, 0)), place, v0, in.Masked)
	}
	t.op(pminsw, length, length, stored(in.B))
	t.setLength(in, length)
}

// largestSet counts four neighbouring kinds of item at a time, from the lowest, and finds the next as it goes.
func (t *translator) largestSet(in *lanes.Instr) {
	const atOnce, filler = 4, code.Narrow + 4
	length, largest, kind, gap := w0, w1, w2, w4
	counts, padded := [atOnce]operand{v2, v3, w3, counter}, &lanes.List{First: t.newRows(in.From.Cap), Stride: 1}
	t.move(length, stored(in.From.Len))
	t.move(v2, t.all(filler))
	t.move(kind, v2)
	t.eachItem(length, in.From.Cap, 1, func(i item) {
		t.op(pcmpgtw, v0, length, t.number(i))
		t.blend(v0, v2, i.of(in.From, 0), v0)
		t.op(pminsw, kind, kind, v0)
		t.move(i.of(padded, 0), v0)
	})
	t.clear(largest)
	again, done := t.newLabel(), t.newLabel()
	finished := func() { t.op(pcmpgtw, v0, kind, t.all(code.Narrow-1)) }
	t.mark(again)
	finished()
	t.op(pandn, v0, v0, active)
	t.unary(ptest, v0, v0)
	t.jumpIf(zero, done)
	for _, count := range counts {
		t.clear(count)
	}
	t.move(gap, t.all(filler-atOnce))
	t.op(psubw, gap, gap, kind)
	t.eachItem(length, in.From.Cap, 1, func(i item) {
		t.move(v1, i.of(padded, 0))
		t.op(psubw, v1, v1, kind)
		for above, count := range counts {
			t.op(pcmpeqw, v0, v1, t.all(above))
			t.op(psubw, count, count, v0)
		}
		t.op(psubw, v1, v1, t.all(atOnce))
		t.op(pminuw, gap, gap, v1)
	})
	finished()
	for _, count := range counts {
		t.op(pandn, count, v0, count)
		t.op(pmaxsw, largest, largest, count)
	}
	t.op(paddw, gap, gap, t.all(atOnce))
	t.op(pandn, gap, v0, gap)
	t.op(paddw, kind, kind, gap)
	t.jump(again)
	t.mark(done)
	t.overwrite(stored(in.List.First), largest, v0, in.Masked)
	t.op(pminsw, largest, largest, t.all(1))
	t.setLength(in, largest)
}
