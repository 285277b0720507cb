package avx2

import (
	"math"
	"slices"

	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/lanes"
)

// A translator writes one instruction at a time.
type translator struct {
	assembler
	*lanes.Program
	answers       Answers
	seen, profile Profile // of earlier code, and of this
	pc            int32

	rows      lanes.Row
	constants map[vector]int32    // their places in the pool
	known     map[lanes.Row]int   // the program's constants
	waits     map[int32]lanes.Row // by label: the mask of the lanes that wait there
	zeroed    map[lanes.Row]bool  // the masks that may be read before they are written, and so are cleared after use
	empty     bool                // no lane is active, whatever the register says
	entries   map[int32]label
	exits     []Exit
	tables    [][]int16
	grids     [][]uint8
	later     []func() // the rare paths and subroutines, written after all the rest
	routines  [settle + 1]label
	segment

	cache  [vectorRegisters - firstCache]cached
	clock  int
	deaths [][]lanes.Row
	truth  truth // of a flag that the last instruction has left for this one

	arrivals map[int32]label // by instruction: for jumps to just before the waiting lanes join
	tops     map[int32]loop  // by instruction: the outermost loop that starts there
	costs    []int           // by instruction: of all before it
	edges    []edge          // the jumps that have been made and have not arrived
	occupied []edge          // the stretches round this instruction that some lane is known to have entered
	loopEnds []int32
}

type edge struct{ from, to int32 }

type loop struct {
	label
	ends []int32 // of it and the loops within it that start with it, outermost first
}

func translate(program *lanes.Program, answers Answers, seen Profile) *translator {
	t := &translator{
		Program: program, answers: answers, seen: seen, profile: Profile{}, rows: lanes.Row(program.Rows), constants: map[vector]int32{}, known: map[lanes.Row]int{},
		zeroed: map[lanes.Row]bool{}, waits: map[int32]lanes.Row{}, entries: map[int32]label{}, arrivals: map[int32]label{}, tops: map[int32]loop{},
	}
	t.newLabel() // so that 0 is none
	for _, c := range program.Constants {
		t.known[c.Row] = int(c.Value)
	}
	for _, entry := range program.Entries {
		t.entries[entry.PC] = t.newLabel()
	}
	t.survey()
	for t.pc = 0; int(t.pc) < len(t.Instrs); t.pc++ {
		in := &t.Instrs[t.pc]
		t.arrive(in)
		if t.prepare(in); !t.control(in) && !t.onWords(in) && !t.onLists(in) {
			t.callOut(in)
		}
		for _, row := range t.deaths[t.pc] {
			t.forget(row)
		}
	}
	for i := 0; i < len(t.later); i++ {
		t.later[i]()
	}
	t.link()
	return t
}

// survey finds the loops.
func (t *translator) survey() {
	t.deaths, t.costs = t.findDeaths(), t.findCosts()
	t.occupied = []edge{{0, int32(len(t.Instrs) - 1)}}
	for pc, in := range t.Instrs {
		if in.Jumps() && int(in.To) <= pc {
			t.tops[in.To] = loop{t.newLabel(), append([]int32{int32(pc)}, t.tops[in.To].ends...)}
		}
	}
}

func (t *translator) arrival(pc int32) label {
	if t.arrivals[pc] == 0 {
		t.arrivals[pc] = t.newLabel()
	}
	return t.arrivals[pc]
}

// arrive lets the waiting lanes join, and skips what follows if there may be none.
func (t *translator) arrive(in *lanes.Instr) {
	pc := t.pc
	if l := t.arrivals[pc]; l != 0 {
		t.close(nil)
		t.mark(l)
	}
	if row := t.waits[pc]; row != 0 {
		if t.open(); t.empty {
			t.move(active, t.read(row))
		} else {
			t.op(por, active, active, t.read(row))
		}
		if t.forget(row); t.zeroed[row] {
			t.clear(v3)
			t.move(stored(row), v3)
		}
	} else if t.empty {
		t.open()
		t.clear(active)
	}
	if t.empty = false; t.entries[pc] != 0 {
		t.close(nil)
		t.mark(t.entries[pc])
	}
	t.edges = slices.DeleteFunc(t.edges, func(e edge) bool { return e.to <= pc })
	t.loopEnds = slices.DeleteFunc(t.loopEnds, func(end int32) bool { return end < pc })
	for last := len(t.occupied) - 1; last > 0 && t.occupied[last].to <= pc; last-- {
		t.occupied = t.occupied[:last]
	}
	if in.Label || pc > 0 && t.Instrs[pc-1].Jumps() {
		t.skipIfEmpty()
	}
	if top, ok := t.tops[pc]; ok {
		t.close(nil)
		t.mark(top.label)
		t.loopEnds = append(t.loopEnds, top.ends...)
		t.occupied = append(t.occupied, edge{pc, top.ends[0] + 1})
	}
}

// waitRow returns the mask of the lanes that wait at a label, and whether it may have any already.
func (t *translator) waitRow(to int32) (row lanes.Row, inUse bool) {
	inLoop := slices.ContainsFunc(t.loopEnds, func(end int32) bool { return end < to })
	if inUse = t.waits[to] != 0 || inLoop; t.waits[to] == 0 {
		missed := inLoop || slices.ContainsFunc(t.occupied[1:], func(skip edge) bool { return skip.to <= to })
		for entry := range t.entries {
			missed = missed || t.pc < entry && entry < to+1
		}
		t.waits[to] = t.newRows(1)
		t.zeroed[t.waits[to]] = missed
	}
	t.edges = append(t.edges, edge{t.pc, to})
	return t.waits[to], inUse
}

// leave makes the lanes in a register wait at a label, and uses a fresh one to hold them all.
func (t *translator) leave(fresh, mask operand, to int32) {
	row, inUse := t.waitRow(to)
	if inUse {
		t.op(por, fresh, mask, t.read(row))
	} else {
		t.move(fresh, mask)
	}
	t.hold(row, fresh)
}

func (t *translator) control(in *lanes.Instr) bool {
	switch in.Op {
	case code.Jump:
		if in.To <= t.pc {
			t.dropEjected() // it may hold anything, and could stay for ever
			t.again(in)
		} else {
			t.jumpAll(in.To)
		}
	case code.Branch:
		t.branch(in)
	case code.Fail:
		t.op(por, ejected, ejected, active)
		t.empty = true
	case code.Discard:
		t.empty = true
	case code.Finish:
		t.close(nil)
		t.exit(Exit{Reason: Finish})
	default:
		return false
	}
	return true
}

func (t *translator) jumpAll(to int32) {
	t.leave(t.fresh(), active, to)
	t.empty = true
}

func (t *translator) branch(in *lanes.Instr) {
	leaves, to := t.condition(in), in.To
	if to <= t.pc {
		leaves.inverted, to = !leaves.inverted, t.pc+1
	}
	set, unset, mask := pand, pandn, t.fresh()
	if leaves.inverted {
		set, unset = unset, set
	}
	t.op(set, mask, leaves.mask, active)
	t.op(unset, active, leaves.mask, active)
	if t.leave(mask, mask, to); in.To <= t.pc {
		t.again(in)
	}
}

// again goes round a loop while any lane is in it.
func (t *translator) again(in *lanes.Instr) {
	done, top := t.newLabel(), t.tops[in.To].label
	t.close(t.findActive)
	t.withConstant(cmp, found, 0)
	t.jumpIf(zero, done)
	t.withConstant(sub, fuel, int32(min(in.Steps, math.MaxInt32)))
	t.jumpIf(notNegative, top)
	t.exit(Exit{Reason: Refuel})
	t.jump(top)
	t.mark(done)
}

func (t *translator) dropEjected() {
	t.op(psubusw, v0, ejected, t.all(code.Narrow-1))
	t.op(pcmpeqw, v0, v0, t.all(0))
	t.op(pand, active, active, v0)
}

// eject ejects the active lanes in which a register, which it changes, is at least code.Narrow.
func (t *translator) eject(unfit operand) {
	t.op(pand, unfit, unfit, active)
	t.op(por, ejected, ejected, unfit)
}

func (t *translator) exit(e Exit) {
	e.after = t.newLabel()
	t.set(rax, uint64(len(t.exits)))
	t.back()
	t.mark(e.after)
	t.exits = append(t.exits, e)
}

// rarely writes a path out of line. It rejoins the usual one when its result is called.
func (t *translator) rarely(c condition, path func()) (rejoin func()) {
	start, end := t.newLabel(), t.newLabel()
	t.jumpIf(c, start)
	t.later = append(t.later, func() {
		t.mark(start)
		path()
		t.jump(end)
	})
	return func() { t.mark(end) }
}

func (t *translator) callOut(in *lanes.Instr) {
	e := Exit{Reason: CallOut, Instr: in}
	if in.Jumps() {
		var inUse bool
		if e.Leave, inUse = t.waitRow(in.To); !inUse {
			t.clear(v0)
			t.move(stored(e.Leave), v0)
		}
	}
	none := t.newLabel()
	t.close(t.countActive)
	t.withConstant(cmp, found, 0)
	t.jumpIf(zero, none)
	t.exit(e)
	t.mark(none)
}
