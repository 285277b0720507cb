package code

// An Op is what an instruction does.
type Op uint8

// The operations. Items are numbered from 1, and indexes are checked beforehand.
const (
	Nop     Op = iota
	Move       // D = A; a C says that A is at most that
	Bump       // D = A + B, which may wrap
	Min        // D = min(A, B)
	Max        // D = max(A, B)
	And        // D = A & B
	Or         // D = A | B
	Compare    // D = A Cond B
	Select     // D = B if A, else C
	Len        // D = the number of items of list A
	Get        // D = word N of item B of list A
	Put        // word N of item B of list D = A
	BoxLen     // D = the number of items in box A, each of N words
	InBox      // D = whether box A holds the word B
	Map        // in flat code: D = what map N has for A

	Add // D = A + B; these may fault
	Sub
	Mul
	Div
	Mod
	DivCeil
	DivRound
	Abs
	Lookup // D = what the node's table has for the values In
	Check  // fault with ir.Cause N, and details A and C, unless A Cond B

	Jump
	Branch   // jump if A Cond B
	Tick     // count N steps
	Fuse     // start of region N, whose Join is at To
	Join     // end of region N
	Call     // Out = the function whose Enter is at To, called on In; N is 1 for a tail call
	Enter    // Out is the function's arguments; a call counts as N steps
	Return   // In is the function's value
	Finish   // In is the trial's result
	Discard  // throw the trial away
	Fail     // In is the values for the message
	Entry    // in flat code: trials may start here, that were at instruction N
	Table    // in flat code: Out = a draw from the table of region N, and jump, if that has the inputs In
	Shortcut // in the state graph, a Pool and then a jump; in play, go on to the same dice one by one
	Deal     // move A random items from list D to list In, and jump; or go on into a loop that draws them one by one

	Die    // D = 1 to A
	Chance // D = true A times in B
	Draw   // Out = an item taken from list D
	Pool   // D = the value, or list of faces, of the node's dice, with Args In

	Clear   // list D = []
	Copy    // list D = A
	Tidy    // likewise, but never merged with A; sorted if A is a bag
	Append  // add the item In to list D
	Extend  // add list A to list D
	Fill    // list D = A times the item In
	Span    // list D = A..B
	Remove  // take the first item equal to In from list D
	Drop    // in flat code: take the first A items from list D
	Toll    // in flat code: count the steps of going through list A
	Reverse // list D, in place
	Rank    // list D = the B lowest of list A ascending, or if Cond is Gt the B highest descending
	Sets    // list D = the sizes of the groups in list A; if N is 1, only the first is wanted
	Find    // D = the place of the item In in list A, or 0
	Count   // D = how many items of list A equal In
	Total   // D = the sum of list A
	Extreme // D = the lowest of list A, or if Cond is Gt the highest
	Same    // D = whether lists A and B are equal
	Box     // D = the box of list A, whose type is the node's
	BoxAdd  // in flat code: D = the box of what is in box A and then the word B
	Unbox   // list D = the contents of box A
	Weigh   // fault if list A, whose type is the node's, has too many items with those nested
)

// A property is something that passes and back ends need to know of an Op.
type property uint16

const (
	pure     property = 1 << iota // it only writes its slots
	checked                       // likewise, but it may fault
	commutes                      // A and B can be swapped
	updates                       // D is read as well as written
	random
	onLists  // it works on a whole list
	jumps    // it may go on at To
	refers   // To is a place, though it does not jump there
	ends     // the next instruction is not reached from it
	compares // Cond is printed
	numbered // N is printed
)

var ops = [...]struct {
	name string
	property
}{
	Nop: {"nop", pure}, Move: {"move", pure},
	Bump: {"bump", pure | commutes}, Min: {"min", pure | commutes},
	Max: {"max", pure | commutes}, And: {"and", pure | commutes},
	Or: {"or", pure | commutes}, Compare: {"compare", pure | compares},
	Select: {"select", pure}, Len: {"len", pure},
	Get: {"get", pure | numbered}, Put: {"put", pure | updates | numbered},
	BoxLen: {"boxlen", pure}, InBox: {"inbox", pure}, Shortcut: {"shortcut", jumps},
	Entry: {"entry", numbered}, Table: {"table", jumps | numbered},
	BoxAdd: {"boxadd", checked | onLists}, Map: {"map", pure | numbered},
	Add: {"add", checked | commutes}, Sub: {"sub", checked},
	Mul: {"mul", checked | commutes}, Div: {"div", checked},
	Mod: {"mod", checked}, DivCeil: {"divceil", checked},
	DivRound: {"divround", checked}, Abs: {"abs", checked},
	Check: {"check", compares}, Lookup: {"lookup", checked},
	Jump:   {"jump", jumps | ends},
	Branch: {"branch", jumps | compares}, Tick: {"tick", numbered},
	Fuse: {"fuse", refers | numbered}, Join: {"join", numbered},
	Call: {"call", refers}, Enter: {"enter", 0},
	Return: {"return", ends}, Finish: {"finish", ends},
	Discard: {"discard", ends}, Fail: {"fail", ends},
	Deal: {"deal", jumps | updates}, Die: {"die", pure | random},
	Chance: {"chance", pure | random}, Draw: {"draw", pure | random | updates},
	Pool: {"pool", checked | random}, Clear: {"clear", pure | onLists},
	Copy: {"copy", pure | onLists}, Tidy: {"tidy", pure | onLists},
	Append: {"append", checked | onLists | updates}, Extend: {"extend", checked | onLists | updates},
	Fill: {"fill", pure | onLists}, Span: {"span", checked | onLists},
	Remove: {"remove", pure | onLists | updates}, Reverse: {"reverse", pure | onLists | updates},
	Rank: {"rank", pure | onLists | compares}, Sets: {"sets", pure | onLists | numbered},
	Find: {"find", pure | onLists}, Count: {"count", pure | onLists},
	Total: {"total", checked | onLists}, Extreme: {"extreme", pure | onLists | compares},
	Drop: {"drop", pure | onLists | updates}, Toll: {"toll", onLists},
	Same: {"same", pure | onLists}, Box: {"box", pure | onLists},
	Unbox: {"unbox", pure | onLists}, Weigh: {"weigh", checked | onLists},
}

func (op Op) is(p property) bool { return ops[op].property&p != 0 }

func (op Op) String() string { return ops[op].name }

// Pure reports whether the operation only writes its slots, and cannot fault.
func (op Op) Pure() bool { return op.is(pure) }

// Updates reports whether D is read as well as written.
func (op Op) Updates() bool { return op.is(updates) }

// HasPlace reports whether To is an instruction.
func (op Op) HasPlace() bool { return op.is(jumps | refers) }

// Rolls reports whether the operation is a draw.
func (op Op) Rolls() bool { return op.is(random) }

// OnLists reports whether the operation is work on a whole list.
func (op Op) OnLists() bool { return op.is(onLists) }

// Jumps reports whether the operation may go on at To.
func (op Op) Jumps() bool { return op.is(jumps) }

// Commutes reports whether A and B can be swapped.
func (op Op) Commutes() bool { return op.is(commutes) }

// Ends reports whether the next instruction is never reached from this one.
func (op Op) Ends() bool { return op.is(ends) }
