package batch

import (
	"unsafe"

	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/lanes"
)

// A lane is a byte, so that indexing a row needs no bounds check. Rows are a little further
// apart than they are long, or a lane's cells would all fall in the same few sets of the cache.
const (
	maxLanes = 256
	pitch    = maxLanes + 32
)

// portable is the back end in plain Go. Each instruction is one small loop over the lanes
// that are at it, so choosing what to do costs little for each, and no branch depends on a die.
type portable[T word] struct {
	active set
	dice   diceRows
	grid[T]
	steps []step[T]
	alive int // lanes, active or waiting
}

// A step is an instruction with its rows looked up.
type step[T word] struct {
	op              code.Op
	masked, checked bool
	constant        bool   // B is, or the faces of a Die
	next            int32  // the next label
	waiting         *group // at a label
	to              *group // where the lanes that leave the others wait
	d, a, b, c      *[maxLanes]T
	test            test // when a Compare gives 1, a lane leaves at a Branch, or is ejected at a Check
	table           *[]T
	*lanes.Instr
}

func newPortable[T word](program *lanes.Program, plan *Plan) backEnd {
	p := &portable[T]{steps: make([]step[T], len(program.Instrs))}
	p.init(program, plan)
	p.use(alignedCells[T](program.Rows*pitch), maxLanes, pitch)
	p.grid.dice = [...][]uint16{p.dice.a[:], p.dice.b[:], p.dice.c[:], p.dice.counter[:]}
	constant := make([]bool, program.Rows)
	for _, c := range program.Constants {
		constant[c.Row] = true
	}
	next := int32(len(p.steps) - 1)
	for pc := next; pc >= 0; pc-- {
		in := &program.Instrs[pc]
		s := &p.steps[pc]
		*s = step[T]{
			op: in.Op, masked: in.Masked, checked: in.Checked, constant: constant[in.B], next: next,
			d: p.row(in.D), a: p.row(in.A), b: p.row(in.B), c: p.row(in.C), test: testOf(in.Cond), Instr: in,
		}
		if in.Label {
			s.waiting, next = new(group), pc
		}
		switch {
		case in.Op == code.Check, in.Op == code.Branch && in.To <= pc:
			s.test = testOf(in.Cond.Not())
		case in.Op == code.Die:
			s.constant = constant[in.A]
		case in.Op == code.BoxLen, in.Op == code.InBox:
			s.table = p.answersTo(in.Source)
		case in.Op == code.Map:
			s.table = new(narrowed[T](in.Map.Results))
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

func (p *portable[T]) row(r lanes.Row) *[maxLanes]T { return (*[maxLanes]T)(p.cells[int(r)*pitch:]) }

func (p *portable[T]) run(pc int32) error {
	const fuelTank = 1 << 14 // steps between two looks at the context
	active, steps := &p.active, p.steps
	active.count = -1
	active.keep(append(active.lanes[:0], p.loaded...))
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
			if !p.crowded() || !p.applyPacked(s) {
				p.keep(p.apply(s, active.list()))
			}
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

// keep ends the trials of all the active lanes but some.
func (p *portable[T]) keep(left []lane) {
	p.alive -= p.active.count - len(left)
	p.active.keep(left)
}

// branch makes the lanes wait that pass a step's test.
func (p *portable[T]) branch(s *step[T]) {
	if p.crowded() {
		p.active.send(p.passing(s), s.to)
		return
	}
	active := p.active.list()
	var left int
	if s.constant {
		left = splitByRow(s.test.against(int32(s.b[0])), s.a, active, s.to)
	} else {
		left = splitByRows(s.test, s.a, s.b, active, s.to)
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
