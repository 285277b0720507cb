package native

import "encoding/binary"

// An operand is a register, or memory at base + index×8 + offset, or a number.
type operand struct {
	kind        operandKind
	base, index byte
	n           int64
}

type operandKind uint8

const (
	register operandKind = iota
	memory
	indexed
	number
)

// The registers. R14 is left to Go.
var (
	rax, rcx, rdx, rsi, rdi, r15 = reg(0), reg(1), reg(2), reg(6), reg(7), reg(15) // scratch
	wordsBase, listsBase         = reg(3), reg(12)
	s0, s1, s2, s3               = reg(8), reg(9), reg(10), reg(11) // the generator
	fuel                         = reg(13)
	openItem                     = reg(5) // in a window
)

func reg(code byte) operand { return operand{base: code} }

func imm(n int64) operand { return operand{kind: number, n: n} }

// word is the memory so many words on from where a register points.
func word(base operand, words int) operand {
	return operand{kind: memory, base: base.base, n: 8 * int64(words)}
}

// plus is a register and a number, for address.
func plus(base operand, n int) operand { return operand{kind: memory, base: base.base, n: int64(n)} }

// wordAt is word with a further number of words in a register.
func wordAt(base, index operand, words int) operand {
	return operand{indexed, base.base, index.base, 8 * int64(words)}
}

// short reports whether an operand is a number that fits in an instruction.
func (o operand) short() bool { return o.kind == number && o.n == int64(int32(o.n)) }

// A condition is the low four bits of a conditional instruction.
type condition byte

const (
	overflow     condition = 0x0
	below        condition = 0x2 // the unsigned ones
	aboveOrEqual condition = 0x3
	equal        condition = 0x4
	notEqual     condition = 0x5
	above        condition = 0x7
	negative     condition = 0x8
	less         condition = 0xc
	atLeast      condition = 0xd
	atMost       condition = 0xe
	greater      condition = 0xf
)

func (c condition) not() condition { return c ^ 1 }

// The arithmetic instructions, by their number in the instruction set.
const (
	add = 0
	or  = 1
	and = 4
	sub = 5
	xor = 6
	cmp = 7
)

// The shifts, likewise.
const (
	rotate          = 0
	shiftLeft       = 4
	shiftRight      = 5
	shiftRightWhole = 7 // keeps the sign
)

type label int32

// An assembler writes the few 64-bit instructions that are needed.
type assembler struct {
	bytes  []byte
	labels []int32
	jumps  []jump
}

type jump struct {
	end int32 // of the instruction, whose last four bytes are the distance
	to  label
}

func (a *assembler) newLabel() label {
	a.labels = append(a.labels, -1)
	return label(len(a.labels) - 1)
}

func (a *assembler) mark(l label) { a.labels[l] = int32(len(a.bytes)) }

func (a *assembler) int32(n int64) { a.bytes = binary.LittleEndian.AppendUint32(a.bytes, uint32(n)) }

// encode writes an opcode with a register, or an extension of the opcode, and a register or memory.
func (a *assembler) encode(r byte, o operand, opcode ...byte) {
	a.bytes = append(append(a.bytes, 0x48|r>>3<<2|o.index>>3<<1|o.base>>3), opcode...)
	const needsIndexByte = 4
	mode := byte(0xc0)
	if o.kind != register {
		if mode = 0x80; o.n == int64(int8(o.n)) {
			mode = 0x40
		}
	}
	switch {
	case o.kind == indexed:
		a.bytes = append(a.bytes, mode|r&7<<3|needsIndexByte, 3<<6|o.index&7<<3|o.base&7)
	case o.kind == memory && o.base&7 == needsIndexByte:
		a.bytes = append(a.bytes, mode|r&7<<3|needsIndexByte, 0x24)
	default:
		a.bytes = append(a.bytes, mode|r&7<<3|o.base&7)
	}
	switch mode {
	case 0x40:
		a.bytes = append(a.bytes, byte(o.n))
	case 0x80:
		a.int32(o.n)
	}
}

// move leaves the flags alone. Between two places in memory, it goes through r15.
func (a *assembler) move(to, from operand) {
	switch {
	case to == from:
	case from.short():
		a.encode(0, to, 0xc7)
		a.int32(from.n)
	case from.kind == register:
		a.encode(from.base, to, 0x89)
	case to.kind != register:
		a.move(r15, from)
		a.move(to, r15)
	case from.kind == number:
		a.bytes = binary.LittleEndian.AppendUint64(append(a.bytes, 0x48|to.base>>3, 0xb8|to.base&7), uint64(from.n))
	default:
		a.encode(to.base, from, 0x8b)
	}
}

// stored returns an operand that is not a number, using r15 if need be.
func (a *assembler) stored(o operand) operand {
	if o.kind != number {
		return o
	}
	a.move(r15, o)
	return r15
}

// do writes one of the arithmetic instructions. It may use r15.
func (a *assembler) do(op byte, to, from operand) {
	switch {
	case from.short() && from.n == int64(int8(from.n)):
		a.encode(op, to, 0x83)
		a.bytes = append(a.bytes, byte(from.n))
	case from.short():
		a.encode(op, to, 0x81)
		a.int32(from.n)
	case from.kind == register:
		a.encode(from.base, to, op<<3|1)
	case from.kind == number || to.kind != register:
		a.move(r15, from)
		a.do(op, to, r15)
	default:
		a.encode(to.base, from, op<<3|3)
	}
}

func (a *assembler) shift(op byte, o operand, bits int) {
	a.encode(op, o, 0xc1)
	a.bytes = append(a.bytes, byte(bits))
}

func (a *assembler) times(to, by operand) {
	if by.short() {
		a.encode(to.base, to, 0x69)
		a.int32(by.n)
	} else {
		a.encode(to.base, a.stored(by), 0x0f, 0xaf)
	}
}

// wideTimes puts the unsigned product of rax and an operand in rdx and rax.
func (a *assembler) wideTimes(by operand) { a.encode(4, a.stored(by), 0xf7) }

// divide leaves the quotient of rax in rax and the remainder in rdx, rounding towards zero.
func (a *assembler) divide(by operand) {
	a.bytes = append(a.bytes, 0x48, 0x99)
	a.encode(7, by, 0xf7)
}

func (a *assembler) negate(o operand) { a.encode(3, o, 0xf7) }

func (a *assembler) address(to, of operand) { a.encode(to.base, of, 0x8d) }

func (a *assembler) moveIf(c condition, to, from operand) {
	a.encode(to.base, a.stored(from), 0x0f, 0x40|byte(c))
}

// flag sets a register to 1 or 0.
func (a *assembler) flag(c condition, to operand) {
	a.encode(0, to, 0x0f, 0x90|byte(c))
	a.encode(to.base, to, 0x0f, 0xb6)
}

// copyPair copies two words, through a vector register.
func (a *assembler) copyPair(to, from operand) {
	a.encode(0, from, 0x0f, 0x10)
	a.encode(0, to, 0x0f, 0x11)
}

func (a *assembler) jump(to label) { a.jumpWith(to, 0xe9) }

func (a *assembler) jumpIf(c condition, to label) { a.jumpWith(to, 0x0f, 0x80|byte(c)) }

func (a *assembler) jumpWith(to label, opcode ...byte) {
	a.bytes = append(append(a.bytes, opcode...), 0, 0, 0, 0)
	a.jumps = append(a.jumps, jump{int32(len(a.bytes)), to})
}

// leave returns to Go with an exit code.
func (a *assembler) leave(exit int32) {
	a.move(rax, imm(int64(exit)))
	a.back()
}

func (a *assembler) call(subroutine label) { a.jumpWith(subroutine, 0xe8) }

func (a *assembler) back() { a.bytes = append(a.bytes, 0xc3) }

// link fills in the jumps.
func (a *assembler) link() {
	for _, j := range a.jumps {
		binary.LittleEndian.PutUint32(a.bytes[j.end-4:], uint32(a.labels[j.to]-j.end))
	}
}
