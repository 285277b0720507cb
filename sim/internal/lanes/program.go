// Package lanes lays compiled code out for many trials to run side by side.
//
// Memory is a grid with a lane for each trial and a row for each word. The code is run
// once from top to bottom for a whole batch. At a branch, the lanes that jump wait at its
// target until the others get there; a loop is run again while any lane is still in it.
//
// A lane holds only small numbers and short lists, and knows nothing of faults. A trial
// that meets anything else is ejected, and package machine plays it again from its start
// with the same dice. So whatever runs a Program gives each trial just the result that
// the machine would.
package lanes

import (
	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/flat"
)

// A Row is a place in the grid. A negative one is the complement of an index in Program.Moving.
type Row int32

// An Item is the one of a list at a uniform place, counted from 1.
type Item struct {
	List  *List
	Place Row // never a temporary
}

// A Moving row is a word of an Item. Only work on words, and an Append of one word, has such an operand.
type Moving struct {
	Item
	Word int
}

// Reserved is how many rows at the start of the grid are left to the back end.
const Reserved = 16

// A Program is code for lanes. It ends with its one Finish.
type Program struct {
	Code      *flat.Code
	Instrs    []Instr
	Rows      int
	Temps     Row // the rows from here on hold temporaries, which no lane needs once it waits
	Constants []Constant
	Moving    []Moving
	Entries   map[int32]Entry // by their places before the code was flattened
	Limit     int64           // every number in a lane lies strictly between -Limit and Limit
	Steps     int64           // at least those that a trial can take outside its loops
	BoxWeight int64           // the most that a box may weigh

	Words []Row   // by slot
	Lists []*List // by slot
}

// An Entry is an instruction at which a batch may start, with the slots that its lanes must be given.
type Entry struct {
	PC    int32
	Slots []code.Slot
}

// A Constant is a row that has one value in every lane.
type Constant struct {
	Row   Row
	Value int64
}

// spareRows is the fewest that follow a list, so that a loop over its rows can take several at a time.
const spareRows = 4

// A List is rows for so many items, and for a spare one that takes the writes of idle lanes.
type List struct {
	Len, First  Row
	Cap, Stride int
}

// Word returns the row of a word of an item, both counted from 0.
func (l *List) Word(item, word int) Row { return l.First + Row(item*l.Stride+word) }

// Holds reports whether a row that does not move is one of an item's.
func (l *List) Holds(row Row) bool { return l.First <= row && row < l.Word(l.Cap, 0) }

// An Instr is as in package code, but for these.
//
//	Get     each of Fields = its word of item B of list From
//	Put     each of Fields goes to its word of item B of List
//	Deal    it never jumps; From is the hand, and Masked is said of that
//	Fail    the lanes are ejected
//	Call    the machine runs the instruction at Source for each lane, whatever that is
//
// A back end may treat any other work on lists, but a Drop, as a Call.
type Instr struct {
	Op         code.Op
	Cond       code.Cond
	D, A, B, C Row
	List, From *List   // the lists that it writes and reads
	Fields     []Field // also the item of an Append, Fill, Remove, Find, Count or Draw
	Map        flat.Map
	To         int32
	Steps      int64 // of a jump back: at least those that a turn of its loop can take
	Source     int32 // its place in Code

	Label   bool // lanes may be waiting here
	Masked  bool // waiting lanes need what it overwrites; otherwise it may write to every lane
	Bag     bool // of a Draw or Deal: the deck has no order
	Largest bool // of a Sets: only the first is wanted
	Checked bool // its result may reach the Limit

	// A uniform word is the same in every lane that needs it. A back end may keep it in the first lane alone, if it
	// reads it from there in a Scalar instruction, in a Branch, and as the Place of an Item.
	UniformA, UniformB bool
	Scalar             bool // D is uniform
	Spread             bool // other instructions read D too, so each lane must have it
}

// A Field is a word of an item.
type Field struct {
	Word   int
	Row    Row
	Masked bool
}

// Jumps reports whether lanes may go on at To.
func (in *Instr) Jumps() bool { return in.Op.Jumps() && in.Op != code.Deal }

// Reads calls f with each row that the instruction reads, apart from those of lists.
func (in *Instr) Reads(f func(Row)) {
	f(in.A)
	f(in.B)
	f(in.C)
	if in.Op != code.Get && in.Op != code.Draw {
		for _, field := range in.Fields {
			f(field.Row)
		}
	}
}

// Writes calls f with each row that the instruction writes, apart from those of lists.
func (in *Instr) Writes(f func(Row)) {
	f(in.D)
	if in.Op == code.Get || in.Op == code.Draw {
		for _, field := range in.Fields {
			f(field.Row)
		}
	}
}
