package batch

import (
	"slices"

	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/lanes"
)

// operandsOf returns the slots that the instruction at pc reads and writes, less constants.
func (g *grid[T]) operandsOf(pc int32) (reads, writes []code.Slot) {
	known := &g.operands[pc]
	if known[0] == nil {
		known[0] = []code.Slot{}
		g.Code.Instrs[pc].Reads(func(s code.Slot) {
			if !g.Code.Slots[s].Const {
				known[0] = append(known[0], s)
			}
		})
		g.Code.Instrs[pc].Writes(func(s code.Slot) { known[1] = append(known[1], s) })
	}
	return known[0], known[1]
}

// A task runs one instruction in Go for each of some lanes. It returns those that were not ejected.
type task func(active []lane) []lane

func (g *grid[T]) callOut(pc int32, active []lane) []lane {
	if g.tasks[pc] == nil {
		g.tasks[pc] = g.taskFor(pc)
	}
	return g.tasks[pc](active)
}

func (g *grid[T]) taskFor(pc int32) task {
	switch in := &g.Code.Instrs[pc]; {
	case in.Op == code.Lookup && in.Node.Table.Cells != nil && g.allFit(in.In...):
		return func(active []lane) []lane { return g.lookUpCells(in, active) }
	case (in.Op == code.InBox || in.Op == code.BoxAdd) && g.allFit(in.A, in.B):
		d, a, b := g.Words[in.D], g.Words[in.A], g.Words[in.B]
		return func(active []lane) []lane { return g.recall(pc, g.cellsOf(d), g.cellsOf(a), g.cellsOf(b), active) }
	case in.Op == code.Deal && g.allFit(in.A):
		return g.dealer(in)
	case (in.Op == code.Draw || in.Op == code.Remove || in.Op == code.Reverse) && g.allFit(in.In...):
		return g.rearranger(in)
	case in.Op == code.Unbox:
		return func(active []lane) []lane { return g.unbox(in, active) }
	}
	return func(active []lane) []lane { return g.execute(pc, active) }
}

func (g *grid[T]) allFit(slots ...code.Slot) bool {
	return !slices.ContainsFunc(slots, func(s code.Slot) bool { return !g.fits(g.Code.Slots[s].Value) })
}

func (g *grid[T]) cellsOf(r lanes.Row) []T { return g.cells[int(g.current(r))*g.pitch:] }

func (g *grid[T]) rowOf(s code.Slot) []T { return g.cellsOf(g.Words[s]) }

// locate leaves in places the cell of a grid that some slots name in each lane, or a negative number if it has none.
func (g *grid[T]) locate(slots []code.Slot, low, size []int64, active []lane) {
	for _, l := range active {
		g.places[l] = 0
	}
	for i, s := range slots {
		row, low, size := g.rowOf(s), low[i], size[i]
		for _, l := range active {
			place := int64(row[l]) - low
			g.places[l] = g.places[l]*size + place | (g.places[l]|place|(size-1-place))>>63
		}
	}
}

func (g *grid[T]) lookUpCells(in *code.Instr, active []lane) []lane {
	table, d := in.Node.Table, g.rowOf(in.D)
	g.locate(in.In, table.Low, table.Size, active)
	for _, l := range active {
		if d[l] = 0; g.places[l] >= 0 {
			d[l] = T(table.Cells[g.places[l]])
		}
	}
	return active
}

// unbox copies each lane's box to a list.
func (g *grid[T]) unbox(in *code.Instr, active []lane) []lane {
	boxes := g.rowOf(in.A)
	return slices.DeleteFunc(active, func(l lane) bool {
		if g.takeList(l, g.Lists[in.D], g.helper.Box(int64(boxes[l]))[1:]) {
			return false
		}
		g.fates[l] = ejected
		return true
	})
}

// A memo is the result of an instruction on a box and a word. They are few, and keep coming up.
type memo[T word] struct {
	next      int32 // the instruction after it, so that the zero memo is of none
	steps     int32
	box, word T
	result    T
}

func (g *grid[T]) recall(pc int32, d, boxes, words []T, active []lane) []lane {
	left, fuel, steps := active[:0], g.fuel, int32(0)
	for i, l := range active {
		box, word := boxes[l], words[l]
		m := &g.memos[(uint32(pc)<<20+uint32(box)<<8+uint32(word))*0x9e3779b9>>22]
		if m.next != pc+1 || m.box != box || m.word != word {
			if g.fuel = fuel; len(g.execute(pc, active[i:i+1])) == 0 {
				continue
			}
			*m = memo[T]{pc + 1, int32(fuel - g.fuel), box, word, d[l]}
		}
		d[l], left, steps = m.result, append(left, l), max(steps, m.steps)
	}
	g.fuel = fuel - int64(steps)
	return left
}

// execute has the machine run an instruction for each lane.
func (g *grid[T]) execute(pc int32, active []lane) []lane {
	m, left, boxes := g.helper, active[:0], g.helper.Boxes()
	reads, writes := g.operandsOf(pc)
	var steps int64
	for _, l := range active {
		g.give(l, reads)
		g.rolled = g.diceOf(l)
		ok := m.Execute(pc)
		if g.setDice(l, g.rolled); ok && g.take(l, m, writes) && m.Heaviest() <= g.BoxWeight && g.boxes.Used() < maxBoxBytes {
			left, steps = append(left, l), max(steps, m.Steps())
		} else {
			g.fates[l] = ejected
		}
	}
	if g.fuel -= steps; m.Boxes() > boxes {
		g.answerNewBoxes()
	}
	return left
}

// maxBoxBytes bounds the lists inside lists that one batch makes.
const maxBoxBytes = 16 << 20

// answersTo returns, by box, the result of a BoxLen or an InBox, or nil if that depends on more than the box.
// With 16-bit words the slice has room for every box that a lane can name, so it never moves.
func (g *grid[T]) answersTo(pc int32) *[]T {
	in := &g.Code.Instrs[pc]
	q := question{in.Op, int64(in.N)}
	if in.Op == code.InBox {
		if !g.Code.Slots[in.B].Const {
			return nil
		}
		q.n = g.Code.Slots[in.B].Value
	}
	if g.answers[q] == nil {
		g.answers[q] = new(make([]T, 0, code.Narrow))
		g.answerNewBoxes()
	}
	return g.answers[q]
}

func (g *grid[T]) answerNewBoxes() {
	boxes := min(g.helper.Boxes(), int(g.Limit))
	for q, answers := range g.answers {
		for box := len(*answers); box < boxes; box++ {
			list := g.helper.Box(int64(box))[1:]
			answer := code.Ge.Flag(int64(slices.Index(list, q.n)), 0)
			if q.op == code.BoxLen {
				answer = min(int64(len(list))/q.n, g.Limit)
			}
			*answers = append(*answers, T(answer))
		}
	}
}

// drawRegion plays a region as one draw in each lane that its table serves. It returns the
// others in the memory of active, and adds the ones served to done.
func (g *grid[T]) drawRegion(pc int32, active, done []lane) (_, _ []lane) {
	index := g.Code.Instrs[pc].N
	region, table, left := &g.Code.Regions[index], g.tables[index], active[:0]
	g.locate(region.Inputs, table.Low, table.Size, active)
	cells := &g.places
	first := len(done)
	for _, l := range active {
		if cells[l] < 0 || table.Data[cells[l]] == 0 {
			left = append(left, l)
		} else {
			g.rolled = g.diceOf(l)
			cells[l], done = table.Pick(table.Data[cells[l]], &g.rolled), append(done, l)
			g.setDice(l, g.rolled)
		}
	}
	served := done[first:]
	if len(region.Outputs) > 0 && int(region.Outputs[0]) < len(g.Lists) {
		for _, l := range served {
			g.give(l, region.Sums)
			if g.helper.Apply(region, table.Data[cells[l]:]) != nil || !g.take(l, g.helper, region.Sums) || !g.take(l, g.helper, region.Outputs) {
				g.fates[l] = ejected
			}
		}
		return left, done[:first+len(g.remaining(served))]
	}
	var wide uint64
	for i := range len(region.Sums) + len(region.Outputs) {
		s, kept := code.None, int64(0)
		if i < len(region.Sums) {
			s, kept = region.Sums[i], -1
		} else {
			s = region.Outputs[i-len(region.Sums)]
		}
		row, data := g.rowOf(s), table.Data[i:]
		for _, l := range served {
			n := int64(row[l])&kept + data[cells[l]]
			if row[l] = T(n); !g.fits(n) {
				g.fates[l], wide = ejected, 1
			}
		}
	}
	if wide != 0 {
		done = done[:first+len(g.remaining(served))]
	}
	return left, done
}
