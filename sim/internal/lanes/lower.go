package lanes

import (
	"iter"
	"slices"

	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/flat"
)

// Lower lays out code for lanes. Caps is the items that each list has room for, by slot.
// It returns nil if the grid would be too large.
func Lower(c *flat.Code, caps []int) *Program {
	l := &layout{
		Program: &Program{
			Code: c, Rows: Reserved, Limit: c.Limit, Entries: map[int32]Entry{0: {}},
			Words: make([]Row, len(c.Slots)), Lists: make([]*List, c.Lists),
		},
		caps: caps, instrs: c.Instrs[:c.RuleEnd()], inPlace: make([]bool, len(c.Slots)),
		constants: map[int64]Row{}, moving: map[Moving]Row{},
	}
	l.constant(0)
	l.findControl()
	if l.placeLists(); l.Rows > maxRows {
		return nil
	}
	for pc, needed := range l.whileWaiting() {
		l.masked = append(l.masked, needed(l.instrs[pc].D))
	}
	l.findUniform()
	l.placeInLists()
	temps := l.placeWords()
	for _, in := range l.instrs {
		if in.Op.OnLists() && int(in.A) < c.Lists && in.A != code.None && l.Rows < maxRows {
			l.list(in.A)
		}
	}
	l.Temps = l.allocate(int(slices.Max(temps)))
	for s, temp := range temps {
		if temp != 0 {
			l.Words[s] = l.Temps + temp - 1
		}
	}
	if l.Rows > maxRows {
		return nil
	}
	l.BoxWeight = l.boxWeight()
	l.emit()
	l.markUniform()
	return l.Program
}

// idle reports whether an instruction does nothing in lanes.
func (l *layout) idle(in *code.Instr) bool {
	if bound := l.Code.Slots[in.B]; in.Op == code.Check && bound.Const && !l.Code.Slots[in.A].Const {
		return in.Cond == code.Le && bound.Value > l.Limit
	}
	return in.Op == code.Entry || in.Op == code.Weigh || in.Op == code.Tick || in.Op == code.Toll
}

// findControl finds where each instruction jumps, and where lanes wait.
func (l *layout) findControl() {
	n := len(l.instrs)
	l.kept, l.labels, l.targets = make([]bool, n+1), make([]bool, n+1), slices.Repeat([]int32{-1}, n)
	for pc := range l.instrs {
		in := &l.instrs[pc]
		l.kept[pc] = !l.idle(in)
		switch {
		case in.Op == code.Entry:
			l.labels[pc] = true
		case in.Op.Jumps() && in.Op != code.Deal:
			l.targets[pc], l.labels[in.To] = in.To, true
			l.labels[pc+1] = l.labels[pc+1] || int(in.To) <= pc // the lanes that leave a loop wait for the rest
		}
	}
}

// waits returns, by instruction, the labels at which lanes may begin to be waiting as it runs.
// Lanes that leave a loop wait through its later turns, and so from its start.
func (l *layout) waits() [][]int32 {
	type loop struct{ top, end int32 }
	var around []loop // outermost first
	waits := make([][]int32, len(l.instrs))
	since := map[int32]int32{}
	for pc := int32(len(l.instrs)) - 1; pc >= 0; pc-- {
		for len(around) > 0 && around[len(around)-1].top > pc {
			around = around[:len(around)-1]
		}
		to, from := l.targets[pc], pc+1
		if to < 0 {
			continue
		}
		if to <= pc {
			around, to = append(around, loop{to, pc}), pc+1
			if l.instrs[pc].Op == code.Jump {
				continue
			}
		}
		if left := slices.IndexFunc(around, func(outer loop) bool { return outer.end < to }); left >= 0 {
			from = around[left].top
		}
		if earliest, ok := since[to]; from < to && (!ok || from < earliest) {
			since[to] = from
		}
	}
	for to, from := range since {
		waits[from] = append(waits[from], to)
	}
	return waits
}

// whileWaiting yields each instruction, with a test of whether lanes that are waiting as it runs need a slot.
func (l *layout) whileWaiting() iter.Seq2[int32, func(code.Slot) bool] {
	const manyLabels = 64 // past which it is not worth asking each
	return func(yield func(int32, func(code.Slot) bool) bool) {
		var waiting []int32
		needed := func(s code.Slot) bool {
			if l.inPlace[s] {
				return len(waiting) > 0
			}
			return s != code.None && (len(waiting) > manyLabels || slices.ContainsFunc(waiting, func(to int32) bool { return l.Code.IsLive(s, to) }))
		}
		for pc, labels := range l.waits() {
			if waiting = append(waiting, labels...); l.labels[pc] {
				waiting = slices.DeleteFunc(waiting, func(to int32) bool { return int(to) == pc })
			}
			if !yield(int32(pc), needed) {
				return
			}
		}
	}
}

func (l *layout) emit() {
	places, stepsBefore := make([]int32, len(l.instrs)+1), make([]int64, len(l.instrs)+1)
	label := false
	for pc, needed := range l.whileWaiting() {
		source := &l.instrs[pc]
		places[pc], label = int32(len(l.Instrs)), label || l.labels[pc]
		stepsBefore[pc+1] = stepsBefore[pc] + l.steps(source)
		if !l.kept[pc] || source.Op == code.Finish {
			continue
		}
		in := l.translate(pc, needed)
		if in.Label = label; !l.joinToLast(&in) {
			l.Instrs, label = append(l.Instrs, in), false
		}
	}
	last := int32(len(l.instrs) - 1)
	places[last+1] = int32(len(l.Instrs))
	l.Instrs = append(l.Instrs, Instr{Op: code.Finish, Label: true, Source: last})
	l.Steps = l.Code.Steps + stepsBefore[last+1]
	for i := range l.Instrs {
		in := &l.Instrs[i]
		if !in.Jumps() {
			continue
		}
		to := l.targets[in.Source]
		if in.To = places[to]; to <= in.Source { // a loop's last turn is counted with the code round it
			in.Steps = stepsBefore[in.Source] - stepsBefore[to]
		}
	}
	for pc, in := range l.instrs {
		if in.Op == code.Entry && in.N > 0 {
			l.Program.Entries[in.N] = Entry{places[pc], l.Code.Live(int32(pc))}
		}
	}
}

// joinToLast makes one instruction of neighbouring Gets, or Puts, of the same item.
func (l *layout) joinToLast(in *Instr) bool {
	if in.Label || len(l.Instrs) == 0 || in.Op != code.Get && in.Op != code.Put {
		return false
	}
	last := &l.Instrs[len(l.Instrs)-1]
	clashes := func(f Field) bool { return in.Op == code.Get && (f.Row == in.B || f.Row == in.Fields[0].Row) }
	if last.Op != in.Op || last.List != in.List || last.From != in.From || last.B != in.B ||
		slices.ContainsFunc(last.Fields, clashes) || in.Op == code.Get && in.Fields[0].Row == in.B {
		return false
	}
	last.Fields = append(last.Fields, in.Fields...)
	return true
}

// translate gives an instruction its rows. One with an operand that has none becomes a Call.
func (l *layout) translate(pc int32, masked func(code.Slot) bool) Instr {
	source := &l.instrs[pc]
	in := Instr{Op: source.Op, Cond: source.Cond, Source: pc, D: l.Words[source.D], A: l.Words[source.A], B: l.Words[source.B], C: l.Words[source.C]}
	in.Masked = masked(source.D)
	in.Bag, in.Largest = l.Code.Slots[source.D].Bag, source.Op == code.Sets && source.N == 1
	if int(source.D) < len(l.Lists) {
		in.List = l.Lists[source.D]
	}
	if int(source.A) < len(l.Lists) {
		in.From = l.Lists[source.A]
	}
	for word, s := range slices.Concat(source.In, source.Out) {
		in.Fields = append(in.Fields, Field{word, l.Words[s], word >= len(source.In) && masked(s)})
	}
	switch source.Op {
	case code.Add, code.Sub, code.Mul:
		in.Checked = !source.Safe
	case code.Len:
		if in.From != nil {
			in.Op, in.A = code.Move, in.From.Len
		}
	case code.Clear:
		in.Op, in.D, in.A = code.Move, in.List.Len, l.constants[0]
	case code.Put:
		if row := l.itemRow(source); row != 0 {
			in.Op, in.D, in.B = code.Move, row, 0
		} else {
			in.Fields, in.A = []Field{{Word: int(source.N), Row: in.A}}, 0
		}
	case code.Copy:
		if from := l.Code.Slots[source.A]; from.Const && len(from.Items) == 0 {
			in.Op, in.D, in.A = code.Move, in.List.Len, l.constants[0]
		}
	case code.Deal:
		in.From, in.Fields, in.Masked = l.Lists[source.Out[0]], nil, masked(source.Out[0])
		return in
	case code.Get:
		if row := l.itemRow(source); row != 0 {
			in.Op, in.A, in.B = code.Move, row, 0
		} else if !l.Code.Slots[source.A].Const {
			in.Fields, in.D = []Field{{int(source.N), in.D, in.Masked}}, 0
		} else { // its words do not fit, or it would be a Map
			in.Op = code.Call
		}
	case code.Map:
		in.Map = l.Code.Maps[source.N]
	case code.Fail, code.Table:
		in.Fields = nil
		return in
	}
	if !l.holdsOperands(source) {
		in.Op = code.Call
	}
	return in
}

// holdsOperands reports whether the rows of an instruction's constants will do for their values.
func (l *layout) holdsOperands(in *code.Instr) bool {
	ok := true
	in.Reads(func(s code.Slot) {
		switch info := l.Code.Slots[s]; {
		case !info.Const:
		case info.Stride > 0:
			ok = ok && l.Lists[s] != nil
		case l.fits(info.Value):
		case in.Op == code.Branch:
		case in.Op == code.Compare, in.Op == code.Check, in.Op == code.Min && info.Value > 0, in.Op == code.Max && info.Value < 0, in.Op == code.Rank:
			ok = ok && (s != in.B || !l.Code.Slots[in.A].Const || in.Op == code.Rank)
		default:
			ok = false
		}
	})
	return ok
}
