package avx2

import (
	"github.com/tableodds/tableodds/sim/internal/lanes"
)

// fewRows is the most rows that are quicker to go through than to index, or than to loop over.
const fewRows = 8

// longestList is the most words whose offsets fit a lane.
const longestList = 1<<16/(rowBytes/8) - 1

// A routine is code that is written once, and called.
type routine int

// The first four work on a different row in each lane. They take offsets in offsetsRow,
// from the address in rdi, and use v1, rax and rdx.
const (
	gatherList  routine = iota // into v0
	gatherTable                // likewise
	scatter                    // from v0
	exchange                   // with valuesRow, by way of v0
	settle
)

func (t *translator) routine(r routine) label {
	if t.routines[r] == 0 {
		t.routines[r] = t.newLabel()
		t.later = append(t.later, func() {
			if t.mark(t.routines[r]); r == settle {
				t.settleRoutine()
			} else {
				t.laneByLane(r)
			}
			t.back()
		})
	}
	return t.routines[r]
}

func (t *translator) laneByLane(r routine) {
	halves := [...]operand{v0, v1}
	if r == scatter {
		t.unary(extracti128, v0, v1, 1)
	} else {
		t.clear(v0)
		t.clear(v1)
	}
	for l := range int32(groupLanes) {
		t.loadWord(rax, stored(offsetsRow).lane(l))
		place, half := at(rdi, 0).plus(rax, 8).lane(l), halves[l/8]
		switch r {
		case scatter:
			t.unary(pextrw, half, place, byte(l%8))
		case gatherTable:
			t.op(pinsrw, half, half, at(rdi, 0).plus(rax, 2), byte(l%8))
		default:
			t.op(pinsrw, half, half, place, byte(l%8))
		}
		if r == exchange {
			t.loadWord(rdx, stored(valuesRow).lane(l))
			t.storeWord(place, rdx)
		}
	}
	if r != scatter {
		t.op(inserti128, v0, v0, v1, 1)
	}
}

// offsets stores where the items at an index start, in units of 8 bytes, and leaves that in v0. The index
// counts from first. One that is out of range, or is in an idle lane, gives the list's spare item. It uses v3.
func (t *translator) offsets(row lanes.Row, list *lanes.List, index operand, first int) {
	if index = t.inRegister(index, v0); first != 0 {
		t.op(psubw, v0, index, t.all(first))
		index = v0
	}
	t.op(pxor, v3, active, t.all(-1))
	t.op(por, v0, index, v3)
	t.op(pminuw, v0, v0, t.all(list.Cap))
	t.op(pmullw, v0, v0, t.all(list.Stride*rowBytes/8))
	t.move(stored(row), v0)
}

// ifOffsetsDiffer follows offsets. If the active lanes all have the same one, as with a loop's
// count, that is left in rax; otherwise the path given is taken.
func (t *translator) ifOffsetsDiffer(path func()) (rejoin func()) {
	t.unary(pmovmskb, rax, active)
	t.withConstant(or, rax, 1<<(vectorBytes-2)) // the last lane, if there is no other
	t.lowestBit(rax, rax)
	t.unary(pbroadcastw, v1, stored(offsetsRow).plus(rax, 1))
	t.loadWord(rax, stored(offsetsRow).plus(rax, 1))
	t.op(pcmpeqw, v1, v1, v0)
	t.unary(ptest, v1, active)
	return t.rarely(notCarry, path)
}

// get reads words of the item at an index, counted from first. It uses v0 to v3, but for an index in v2.
func (t *translator) get(list *lanes.List, index operand, first int, fields []lanes.Field) {
	if list.Cap*len(fields) <= fewRows {
		t.move(v2, index)
		for _, f := range fields {
			d := t.fresh()
			t.move(d, stored(list.Word(0, f.Word)))
			for item := 1; item < list.Cap; item++ {
				t.op(pcmpeqw, v0, v2, t.all(item+first))
				t.blend(d, d, stored(list.Word(item, f.Word)), v0)
			}
			t.write(f.Row, d, f.Masked)
		}
		return
	}
	t.offsets(offsetsRow, list, index, first)
	gather := func(f lanes.Field) {
		t.address(rdi, stored(list.Word(0, f.Word)))
		t.call(t.routine(gatherList))
	}
	if f := fields[0]; len(fields) == 1 {
		d := t.fresh()
		rejoin := t.ifOffsetsDiffer(func() {
			gather(f)
			t.move(d, v0)
		})
		t.move(d, stored(list.Word(0, f.Word)).plus(rax, 8))
		rejoin()
		t.write(f.Row, d, f.Masked)
		return
	}
	t.spill()
	rejoin := t.ifOffsetsDiffer(func() {
		for _, f := range fields {
			gather(f)
			t.overwrite(stored(f.Row), v0, v0, f.Masked)
		}
	})
	for _, f := range fields {
		t.overwrite(stored(f.Row), stored(list.Word(0, f.Word)).plus(rax, 8), v0, f.Masked)
	}
	rejoin()
}

// A word is a value, and the word of an item that it goes to.
type word struct {
	value operand
	place int
}

func (t *translator) wordsOf(fields []lanes.Field) (words []word) {
	for _, f := range fields {
		words = append(words, word{t.read(f.Row), f.Word})
	}
	return words
}

// put writes words of the item at an index, counted from first. It uses v0 to v3, but for an index in v2.
func (t *translator) put(list *lanes.List, index operand, first int, words []word, mayBeAlike bool) {
	t.forgetList(list)
	t.forgetMoving(list.First)
	if list.Cap*len(words) <= fewRows {
		index = t.inRegister(index, v2)
		for item := range list.Cap {
			t.op(pcmpeqw, v0, index, t.all(item+first))
			t.op(pand, v0, v0, active)
			for _, w := range words {
				place := stored(list.Word(item, w.place))
				t.blend(v1, t.inRegister(place, v1), w.value, v0)
				t.move(place, v1)
			}
		}
		return
	}
	t.offsets(offsetsRow, list, index, first)
	laneByLane := func() {
		for _, w := range words {
			t.move(v0, w.value)
			t.address(rdi, stored(list.Word(0, w.place)))
			t.call(t.routine(scatter))
		}
	}
	if !mayBeAlike {
		laneByLane()
		return
	}
	rejoin := t.ifOffsetsDiffer(laneByLane)
	for _, w := range words {
		t.overwrite(stored(list.Word(0, w.place)).plus(rax, 8), w.value, v0, true)
	}
	rejoin()
}

// An item is where a loop over lists has got to.
type item struct {
	fixed   int   // from 0, if the loop is unrolled; otherwise -1
	counted *bool // whether its number has been asked for
}

// number returns the item's number, from 0, in every lane.
func (t *translator) number(i item) operand {
	if i.fixed >= 0 {
		return t.all(i.fixed)
	}
	*i.counted = true
	return counter
}

// of returns a word of the item in a list.
func (i item) of(list *lanes.List, word int) operand {
	if i.fixed >= 0 {
		return stored(list.Word(i.fixed, word))
	}
	return stored(list.Word(0, word)).plus(rsi, 1)
}

// Work on whole lists begins with a spill, and then has these registers too.
var w0, w1, w2, w3, w4, counter = register(10), register(11), register(12), register(13), register(14), register(15)

// eachItem runs body for as many items as any active lane has, and at most so many. It
// may run it for more. It uses v0, v1 and rax, and clears counter.
func (t *translator) eachItem(length operand, most, stride int, body func(item)) {
	if most*stride <= fewRows {
		for i := range most {
			body(item{fixed: i})
		}
		return
	}
	top, done := t.newLabel(), t.newLabel()
	t.op(pand, v0, active, length)
	t.op(pminuw, v0, v0, t.all(most))
	t.op(pxor, v0, v0, t.all(-1)) // there is an instruction only for the lowest of a register
	t.unary(extracti128, v0, v1, 1)
	t.op(pminuw, v0, v0, v1)
	t.unary(phminposuw, v0, v0)
	t.unary(movd, v0, rcx)
	t.loadWord(rcx, rcx)
	t.set(rsi, 0)
	t.clear(counter)
	t.withConstant(xor, rcx, 0xffff)
	t.jumpIf(zero, done)
	t.set(rax, uint64(stride*rowBytes))
	t.multiply(rcx, rax)
	t.mark(top)
	counted := false
	if body(item{-1, &counted}); counted {
		t.op(paddw, counter, counter, t.all(1))
	}
	t.withConstant(add, rsi, int32(stride*rowBytes))
	t.withRegister(cmp, rsi, rcx)
	t.jumpIf(notZero, top)
	t.mark(done)
}
