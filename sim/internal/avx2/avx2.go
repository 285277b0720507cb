// Package avx2 turns a lanes.Program into x86-64 machine code. A register holds a group of
// sixteen trials, each in a 16-bit lane, and a batch is four groups.
//
// Both sides of a branch are run, under a mask of the lanes that take each, and a side
// that is long enough is skipped when no lane takes it. The code between two such jumps is
// a segment, which is run for each group in turn: the groups' work overlaps, and a jump that
// is mispredicted costs a quarter as much. Whatever is rare or large is an Exit, which Go
// deals with before the code goes on.
package avx2

import (
	"math/bits"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/tableodds/tableodds/sim/internal/lanes"
)

// Lanes is how many trials are played at once.
const Lanes = groups * groupLanes

const groups, groupLanes = 4, 16

// A Row is one row of the grid.
type Row = [Lanes]int16

type vector = [groupLanes]int16

// The first rows of the grid are for the code's own use.
const (
	Active  lanes.Row = iota // all ones in the lanes that are at this instruction
	Ejected                  // at least code.Narrow, as an unsigned number, in the lanes that are
	Dice                     // four rows: the fields of each lane's rng.Trial

	activeBitsRow lanes.Row = iota + 3 // at a CallOut: a bit for each lane, at the start of its group
	offsetsRow                         // these pass vectors to code that works lane by lane
	valuesRow
	facesRow // and these to the routine that settles a roll
	savedRows
)

// An Exit is a place where the code comes back to Go.
type Exit struct {
	Reason
	Instr *lanes.Instr
	Leave lanes.Row // of a CallOut that jumps: all ones is to be set here, in the lanes that do
	after label
}

// A Reason is what Go is to do at an Exit.
type Reason uint8

// The reasons.
const (
	Finish  Reason = iota // the active lanes have their results
	CallOut               // run the instruction
	Refuel                // see to the steps
)

// Answers returns the table of a BoxLen or InBox, or nil if it has none. If the table
// grows, it does so within its capacity.
type Answers func(in *lanes.Instr) (table []int16, grows bool)

// A Program is machine code, with the grid that it works on. It serves one goroutine.
type Program struct {
	Grid    []Row
	Profile Profile

	constants []vector
	start     uintptr
	labels    []int32
	entries   map[int32]label // by instruction
	exits     []Exit
	waits     []lanes.Row
	tables    [][]int16 // the code holds their addresses
	grids     [][]uint8 // likewise
}

// Supported reports whether this computer and this build can run the code.
func Supported() bool { return canLoad && cpu.X86.HasAVX2 }

// Compile makes code that keeps a Profile; or, given one, that has only the skips which repaid their cost.
// It returns nil if a list is too long to index, or the system will not allow machine code.
func Compile(program *lanes.Program, answers Answers, seen Profile) *Program {
	if slices.ContainsFunc(program.Lists, func(list *lanes.List) bool { return list != nil && list.Cap*list.Stride > longestList }) {
		return nil
	}
	t := translate(program, answers, seen)
	start, release, err := load(t.bytes)
	if err != nil {
		return nil
	}
	p := &Program{
		Grid: aligned[Row](int(t.rows)), constants: aligned[vector](len(t.constants) + 1),
		Profile: t.profile, start: start, labels: t.labels, entries: t.entries, exits: t.exits, tables: t.tables, grids: t.grids,
	}
	for v, place := range t.constants {
		p.constants[place] = v
	}
	for _, row := range t.waits {
		p.waits = append(p.waits, row)
	}
	runtime.AddCleanup(p, func(release func()) { release() }, release)
	return p
}

// aligned returns memory that starts at a multiple of the size of a Row.
func aligned[T Row | vector](count int) []T {
	bytes := make([]byte, count*int(unsafe.Sizeof(*new(T)))+rowBytes)
	return unsafe.Slice((*T)(unsafe.Pointer(&bytes[-uintptr(unsafe.Pointer(&bytes[0]))%rowBytes])), count)
}

// Cells returns the grid as one slice.
func (p *Program) Cells() []int16 { return unsafe.Slice(&p.Grid[0][0], len(p.Grid)*Lanes) }

// Run runs the active lanes from one of the program's entries to the first exit. Steps are taken from fuel.
func (p *Program) Run(entry int32, fuel *int64) *Exit { return p.run(p.entries[entry], fuel) }

// Resume goes on from an exit to the next.
func (p *Program) Resume(exit *Exit, fuel *int64) *Exit { return p.run(exit.after, fuel) }

func (p *Program) run(at label, fuel *int64) *Exit {
	exit := enter(p.start+uintptr(p.labels[at]), &p.Grid[0], &p.constants[0], fuel)
	return &p.exits[exit]
}

// Abandon forgets the lanes that are waiting, when a batch is not to be resumed.
func (p *Program) Abandon() {
	for _, row := range p.waits {
		p.Grid[row] = Row{}
	}
}

// AppendActive appends the active lanes at a CallOut. There is at least one, and none has been ejected.
func (p *Program) AppendActive(active []uint16) []uint16 {
	var all uint64
	for first := 0; first < Lanes; first += groupLanes {
		all |= uint64(uint16(p.Grid[activeBitsRow][first])) << first
	}
	for ; all != 0; all &= all - 1 {
		active = append(active, uint16(bits.TrailingZeros64(all)))
	}
	return active
}
