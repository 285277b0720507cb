package batch

import (
	"unsafe"

	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/lanes"
)

// Rows are a little further apart than they are long, or a lane's cells would all fall in the same few sets of the cache.
const (
	maxLanes = 1024
	pitch    = maxLanes + 32
)

// A row runs on into those below it, so that indexing it with a lane needs no bounds check.
type row[T word] [1 << 16]T

// portable is the back end in plain Go. Each instruction is one small loop over the lanes
// that are at it, so choosing what to do costs little for each, and no branch depends on a die.
type portable[T word] struct {
	active set
	found  bitmap
	rolls  *diceRows
	grid[T]
	steps []step[T]
	alive int // lanes, active or waiting
}

// A step is an instruction with its rows looked up.
type step[T word] struct {
	op                         code.Op
	masked, checked            bool
	uniformA, uniformB, scalar bool
	next                       int32  // the next label
	waiting                    *group // at a label
	to                         *group // where the lanes that leave the others wait
	d, a, b, c                 *row[T]
	moving                     []movingOperand[T]
	test                       test // when a Compare gives 1, a lane leaves at a Branch, or is ejected at a Check
	table                      *[]T
	short                      *[256]T // the same, by the low byte of the index, if that is enough
	*lanes.Instr
}

// newPortable returns nil if the grid would take too much memory.
func newPortable[T word](program *lanes.Program, plan *Plan) backEnd {
	const mostBytes = 64 << 20
	if program.Rows*pitch*int(unsafe.Sizeof(T(0))) > mostBytes {
		return nil
	}
	p := &portable[T]{steps: make([]step[T], len(program.Instrs))}
	p.init(program, plan)
	p.use(alignedCells[T](program.Rows*pitch+len(row[T]{})), maxLanes, pitch)
	p.rolls = new(diceRows)
	p.dice = [...][]uint16{p.rolls[0:], p.rolls[pitch:], p.rolls[2*pitch:], p.rolls[3*pitch:]}
	next := int32(len(p.steps) - 1)
	for pc := next; pc >= 0; pc-- {
		in := new(program.Instrs[pc])
		if compares := in.Op == code.Branch || in.Op == code.Check || in.Op == code.Compare; in.UniformA && !in.UniformB && (compares || in.Op.Commutes()) {
			in.A, in.B, in.UniformA, in.UniformB, in.Cond = in.B, in.A, false, true, in.Cond.Swapped()
		}
		s := &p.steps[pc]
		*s = step[T]{
			op: in.Op, masked: in.Masked, checked: in.Checked, uniformA: in.UniformA, uniformB: in.UniformB, scalar: in.Scalar, next: next,
			test: testOf(in.Cond), Instr: in,
		}
		p.findRow(s, &s.d, in.D)
		p.findRow(s, &s.a, in.A)
		p.findRow(s, &s.b, in.B)
		p.findRow(s, &s.c, in.C)
		if in.Label {
			s.waiting, next = new(group), pc
		}
		switch {
		case in.Op == code.Check, in.Op == code.Branch && in.To <= pc:
			s.test = testOf(in.Cond.Not())
		case in.Op == code.BoxLen, in.Op == code.InBox:
			s.table = p.answersTo(in.Source)
		case in.Op == code.Map:
			s.table = new(narrowed[T](in.Map.Results))
			s.short = shortTable(*s.table, in.Map.Low)
		}
	}
	for pc := range p.steps {
		if s := &p.steps[pc]; s.Jumps() {
			s.to = p.steps[max(int(s.To), pc+1)].waiting
		}
	}
	return p
}

// alignedCells returns cells that can also be read as uint64s.
func alignedCells[T word](count int) []T {
	words := make([]uint64, count*int(unsafe.Sizeof(T(0)))/8)
	return unsafe.Slice((*T)(unsafe.Pointer(&words[0])), count)
}

func narrowed[T word](words []int64) []T {
	table := make([]T, len(words))
	for i, n := range words {
		table[i] = T(n)
	}
	return table
}

// shortTable returns nil if a table is too long to go by the low byte of its index.
func shortTable[T word](table []T, low int64) *[256]T {
	if len(table) > 256 {
		return nil
	}
	short := new([256]T)
	for i, result := range table {
		short[uint8(low+int64(i))] = result
	}
	return short
}

func (p *portable[T]) row(r lanes.Row) *row[T] { return (*row[T])(p.cells[int(r)*pitch:]) }

func (p *portable[T]) field(f lanes.Field) *row[T] { return p.row(p.current(f.Row)) }

// A movingOperand is one of a step's rows that must be found again each time.
type movingOperand[T word] struct {
	row          **row[T]
	place        *T
	base, stride int // in cells: where it would be at place 0, and how far it moves for each after that
}

func (p *portable[T]) findRow(s *step[T], operand **row[T], r lanes.Row) {
	if r >= 0 {
		*operand = p.row(r)
		return
	}
	m := p.Moving[^r]
	s.moving = append(s.moving, movingOperand[T]{operand, p.cell(m.Place, 0), int(m.List.Word(-1, m.Word)) * pitch, m.List.Stride * pitch})
}

func (p *portable[T]) run(pc int32) error {
	const fuelTank = 1 << 14 // steps between two looks at the context
	active, steps := &p.active, p.steps
	active.start(p.loaded, p.trials)
	p.alive = len(p.loaded)
	look := p.fuel - fuelTank
	for ; ; pc++ {
		s := &steps[pc]
		if w := s.waiting; w != nil && (w.count > 0 || w.mapped) {
			active.join(w)
		}
		if active.count == 0 && s.op != code.Finish {
			pc = s.next - 1
			continue
		}
		for _, m := range s.moving {
			*m.row = (*row[T])(p.cells[m.base+int(*m.place)*m.stride:])
		}
		switch s.op {
		case code.Finish:
			return p.finish(active.list())
		case code.Jump:
			if s.To > pc {
				active.leave(s.to)
				continue
			}
		case code.Branch:
			if p.branch(s); s.To > pc || active.count == 0 {
				continue
			}
		case code.Table:
			p.alive -= active.count + s.to.count
			left, done := p.drawRegion(s.Source, active.list(), s.to.list())
			active.keep(left)
			s.to.count = len(done)
			p.alive += active.count + s.to.count
			continue
		default:
			p.applyToActive(s)
			continue
		}
		if p.fuel -= s.Steps; p.fuel < max(look, 0) {
			if look = p.fuel - fuelTank; p.fuel < 0 || p.ctx.Err() != nil {
				return p.ejectAll()
			}
		}
		pc = s.To - 1
	}
}

// applyToActive runs an instruction that does not branch, in whichever way is quickest.
func (p *portable[T]) applyToActive(s *step[T]) {
	if s.scalar {
		p.applyOnce(s)
	} else if !p.crowded() || !p.applyPacked(s) {
		p.keep(p.apply(s, p.active.list()))
	}
}

// keep ends the trials of all the active lanes but some.
func (p *portable[T]) keep(left []lane) {
	p.alive -= p.active.count - len(left)
	p.active.keep(left)
}

// branch makes the lanes wait that pass a step's test.
func (p *portable[T]) branch(s *step[T]) {
	if s.uniformA {
		if s.test.Holds(int64(s.a[0]), int64(s.b[0])) {
			p.active.leave(s.to)
		}
		return
	}
	if p.crowded() {
		p.active.send(p.passing(s), s.to)
		return
	}
	active := p.active.list()
	var left int
	if s.uniformB {
		left = splitByRow(s.test.Cond, s.a, int(s.b[0]), active, &s.to.lanes[s.to.count])
	} else {
		left = splitByRows(s.test, s.a, s.b, active, &s.to.lanes[s.to.count])
	}
	s.to.count += left
	p.active.keep(active[:len(active)-left])
}

func (p *portable[T]) finish(active []lane) error {
	if p.fuel < 0 {
		return p.ejectAll()
	}
	for _, l := range active {
		p.fates[l] = finished
	}
	return nil
}

// ejectAll is abandon, for lanes that may still be waiting.
func (p *portable[T]) ejectAll() error {
	for pc := range p.steps {
		if w := p.steps[pc].waiting; w != nil {
			w.clear()
		}
	}
	return p.abandon()
}
