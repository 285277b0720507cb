package lanes

import (
	"slices"

	"github.com/tableodds/tableodds/sim/internal/code"
)

// itemRow returns the row that a Get or Put names, if that is the same one in every lane; or else 0.
func (l *layout) itemRow(in *code.Instr) Row {
	s := in.A
	if in.Op == code.Put {
		s = in.D
	}
	list, index := l.Lists[s], l.Code.Slots[in.B]
	switch {
	case l.Code.Slots[s].Const, l.varies[in.B], index.Const && (index.Value < 1 || index.Value > int64(list.Cap)):
		return 0
	case index.Const:
		return list.Word(int(index.Value)-1, int(in.N))
	case l.Words[in.B] == 0:
		l.Words[in.B] = l.allocate(1)
	}
	moving := Moving{Item{list, l.Words[in.B]}, int(in.N)}
	if l.moving[moving] == 0 {
		l.moving[moving], l.Moving = ^Row(len(l.Moving)), append(l.Moving, moving)
	}
	return l.moving[moving]
}

// placeInLists leaves a word in its list, rather than have it copied out and perhaps back. So a
// model of a company is changed where it stands, and its fields cost nothing until they are used.
func (l *layout) placeInLists() {
	for pc := range int32(len(l.instrs)) {
		get := &l.instrs[pc]
		if get.Op != code.Get && get.Op != code.Put {
			continue
		}
		row := l.itemRow(get)
		if row == 0 || get.Op == code.Put || l.masked[pc] || l.Words[get.D] != 0 {
			continue
		}
		const longest = 1000 // instructions, as each Get looks through them
		first, last := l.Code.Extent(get.D)
		if first != pc || last-first > longest {
			continue
		}
		end := &l.instrs[last]
		putBack := end.Op == code.Put && end.D == get.A && end.A == get.D && end.B == get.B && end.N == get.N
		if putBack && l.canStay(pc, last, true) {
			l.Words[get.D], l.kept[pc], l.kept[last], l.inPlace[get.D] = row, false, false, true
		} else if l.canStay(pc, last+1, false) {
			l.Words[get.D], l.kept[pc] = row, false
		}
	}
}

// canStay reports whether the word that is got at pc can stay in its list until an end. If it is put
// back there, it may change on the way, so long as nothing else looks and no lane goes round the end.
func (l *layout) canStay(pc, end int32, putBack bool) bool {
	get := &l.instrs[pc]
	for at := pc + 1; at < end; at++ {
		in := &l.instrs[at]
		writes := func(s code.Slot) bool { return in.D == s || slices.Contains(in.Out, s) }
		reads := func(s code.Slot) bool { return in.A == s || in.B == s || in.C == s || slices.Contains(in.In, s) }
		apart := l.idle(in) || in.Op == code.Len || (in.Op == code.Get || in.Op == code.Put) && in.N != get.N
		onWords := (in.Op <= code.Check || in.Op == code.Branch || in.Op == code.Die || in.Op == code.Append) && len(in.In) <= 1
		switch {
		case in.Op == code.Entry, writes(get.B),
			!apart && (writes(get.A) || putBack && reads(get.A)),
			writes(get.D) && (!putBack || !onWords || in.Op == code.Get),
			reads(get.D) && !onWords,
			putBack && l.targets[at] >= 0 && (l.targets[at] <= pc || l.targets[at] > end):
			return false
		}
	}
	return true
}
