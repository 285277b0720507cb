package avx2

import "github.com/tableodds/tableodds/sim/internal/lanes"

func (t *translator) draw(in *lanes.Instr) {
	list := in.List
	index, last := t.newRows(1), make([]lanes.Field, list.Stride)
	t.below(t.read(list.Len), 0)
	t.move(stored(index), v1)
	t.get(list, v1, 0, in.Fields)
	if !in.Bag {
		t.spill()
		t.remove(in)
		return
	}
	for word := range last {
		last[word] = lanes.Field{Word: word, Row: t.newRows(1)}
	}
	t.get(list, t.read(list.Len), 1, last)
	t.put(list, stored(index), 0, t.wordsOf(last), false)
	length, d := t.read(list.Len), t.fresh()
	t.op(paddw, d, active, length)
	t.write(list.Len, d, false)
}

// deal takes cards from a bag of words. Decks run out, and are shuffled, in different turns
// in different lanes; so when only a few lanes are active, Go deals to them one by one.
func (t *translator) deal(in *lanes.Instr) {
	const fewLanes = Lanes / 3
	wanted, left, done := w0, w1, t.newLabel()
	t.ejectIfLonger(t.inRegister(stored(in.A), wanted), in.From)
	t.close(t.countActive)
	t.withConstant(cmp, found, 0)
	t.jumpIf(zero, done)
	t.withConstant(cmp, found, fewLanes)
	rejoin := t.rarely(atMost, func() { t.exit(Exit{Reason: CallOut, Instr: in}) })
	t.open()
	t.loadDice()
	t.move(wanted, stored(in.A))
	t.move(left, stored(in.List.Len))
	t.dealTogether(in, wanted, left)
	t.move(stored(in.List.Len), left)
	t.overwrite(stored(in.From.Len), wanted, v0, in.Masked)
	t.close(nil)
	rejoin()
	t.mark(done)
}

// dealTogether draws in all the lanes at once. Each deck's last card fills the gap.
func (t *translator) dealTogether(in *lanes.Instr, wanted, left operand) {
	deck, hand, drawn := in.List, in.From, w2
	t.whileLonger(wanted, hand.Cap, 1, func(i item) {
		t.below(left, 0)
		t.move(drawn, v1)
		t.op(paddw, left, left, active)
		t.address(rdi, stored(deck.First))
		t.offsets(offsetsRow, deck, left, 0)
		rejoin := t.ifOffsetsDiffer(func() { t.call(t.routine(gatherList)) })
		t.move(v0, stored(deck.First).plus(rax, 8))
		rejoin()
		t.move(stored(valuesRow), v0)
		t.offsets(offsetsRow, deck, drawn, 0)
		t.call(t.routine(exchange))
		t.overwrite(i.of(hand, 0), v0, v0, in.Masked)
	})
}
