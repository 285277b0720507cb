package avx2

import (
	"encoding/binary"
	"math/bits"

	"github.com/tableodds/tableodds/sim/internal/lanes"
)

const vectorBytes, rowBytes = 2 * groupLanes, 2 * Lanes

// An operand is a register, or the memory at base + index×scale + offset.
type operand struct {
	inMemory           bool
	base, index, scale byte
	offset             int32
}

func register(number byte) operand { return operand{base: number} }

// The vector registers, the first six in the order of their rows, and the general ones. R14 is left to Go.
var (
	active, ejected           = register(0), register(1)
	diceA, diceB, diceC, tick = register(2), register(3), register(4), register(5)
	v0, v1, v2, v3            = register(6), register(7), register(8), register(9) // scratch; the rest cache rows

	rax, rdx, rdi = register(0), register(2), register(7) // scratch
	rcx, rsi      = register(1), register(6)              // in a loop over items: the end, and the offset
	rbx, pool     = register(3), register(15)             // the group's place in the first row, and the constants
	found, fuel   = register(9), register(13)             // the active lanes that a segment has left, and the steps left

	itemOffsets = [...]operand{register(8), register(10), register(11), register(12)} // of moving rows, from their lists' first items
)

const firstCache, vectorRegisters = 10, 16

// stored returns where a row is in memory.
func stored(r lanes.Row) operand { return at(rbx, int32(r)*rowBytes) }

func at(base operand, offset int32) operand {
	return operand{inMemory: true, base: base.base, offset: offset}
}

func (o operand) plus(index operand, scale byte) operand {
	o.index, o.scale = index.base, scale
	return o
}

// lane returns one lane of a vector in memory.
func (o operand) lane(l int32) operand {
	o.offset += 2 * l
	return o
}

// An opcode is an instruction with a VEX prefix.
type opcode struct {
	prefix, table, code byte // as the prefix numbers the first two
	half                bool // it works on 128 bits
}

func packed(code byte) opcode   { return opcode{1, 1, code, false} }
func packed38(code byte) opcode { return opcode{1, 2, code, false} }
func packed3A(code byte) opcode { return opcode{1, 3, code, false} }

// The instructions, by Intel's names less the V.
var (
	paddw, psubw, paddsw, psubusw = packed(0xfd), packed(0xf9), packed(0xed), packed(0xd9)
	psubb, paddusb, paddusw       = packed(0xf8), packed(0xdc), packed(0xdd)
	pmullw, pmulhw, pmulhuw       = packed(0xd5), packed(0xe5), packed(0xe4)
	pand, pandn, por, pxor        = packed(0xdb), packed(0xdf), packed(0xeb), packed(0xef)
	pcmpeqw, pcmpgtw              = packed(0x75), packed(0x65)
	pminsw, pmaxsw, pminuw        = packed(0xea), packed(0xee), packed38(0x3a)
	pabsw, pshufb, ptest          = packed38(0x1d), packed38(0x00), packed38(0x17)
	pmovmskb, pbroadcastw         = packed(0xd7), packed38(0x79)
	packsswb, pmovmskb128         = packed(0x63), opcode{1, 1, 0xd7, true}
	pblendvb, pblendw             = packed3A(0x4c), packed3A(0x0e)
	inserti128, extracti128       = packed3A(0x38), packed3A(0x39)
	pinsrw, movd, phminposuw      = opcode{1, 1, 0xc4, true}, opcode{1, 1, 0x7e, true}, opcode{1, 2, 0x41, true}
	pextrw                        = opcode{1, 3, 0x15, true}
	movdquLoad, movdquStore       = opcode{2, 1, 0x6f, false}, opcode{2, 1, 0x7f, false}
	cvtdq2ps, cvtps2dq, roundps   = opcode{0, 1, 0x5b, false}, packed(0x5b), packed3A(0x08)
	paddd, pmulld, pgatherdd      = packed(0xfe), packed38(0x40), packed38(0x90)
	addps, divps                  = opcode{0, 1, 0x58, false}, opcode{0, 1, 0x5e, false}
)

// A shift is an instruction that moves bits by a constant.
type shift struct{ code, variant byte }

var (
	psrlw, psraw, psllw = shift{0x71, 2}, shift{0x71, 4}, shift{0x71, 6}
	psrld, pslld        = shift{0x72, 2}, shift{0x72, 6}
)

// A condition is the low four bits of a conditional jump.
type condition byte

const (
	notCarry    condition = 0x3 // after ptest: the second operand has a bit that the first lacks
	zero        condition = 0x4 // after ptest: they have no bit in common
	notZero     condition = 0x5
	notNegative condition = 0x9
	atMost      condition = 0xe
)

type label int32

type assembler struct {
	bytes   []byte
	labels  []int32 // offsets
	uses    []use
	written uint16 // a bit for each register that a vector instruction may have written
}

// A use is the end of an instruction whose last four bytes are the distance to a label.
type use struct {
	end int32
	label
}

func (a *assembler) emit(bytes ...byte) { a.bytes = append(a.bytes, bytes...) }

func (a *assembler) emit32(n int32) { a.bytes = binary.LittleEndian.AppendUint32(a.bytes, uint32(n)) }

// operands writes the ModRM byte and what follows it.
func (a *assembler) operands(reg byte, rm operand) {
	reg = reg & 7 << 3
	if !rm.inMemory {
		a.emit(0xc0 | reg | rm.base&7)
		return
	}
	mode, short := byte(0x80), rm.offset == int32(int8(rm.offset))
	if short {
		mode = 0x40
	}
	if rm.scale == 0 {
		a.emit(mode | reg | rm.base&7)
	} else {
		a.emit(mode|reg|4, byte(bits.TrailingZeros8(rm.scale))<<6|rm.index&7<<3|rm.base&7)
	}
	if short {
		a.emit(byte(rm.offset))
	} else {
		a.emit32(rm.offset)
	}
}

// op writes d = x op y. Only y may be in memory.
func (a *assembler) op(op opcode, d, x, y operand, immediate ...byte) {
	if d.inMemory || x.inMemory {
		panic("avx2: a register is needed")
	}
	if op != movdquStore && op != ptest && op != pmovmskb {
		a.written |= 1 << d.base
	}
	last := ^x.base&15<<3 | op.prefix
	if !op.half {
		last |= 4
	}
	if high := d.base>>3<<7 | y.index>>3<<6 | y.base>>3<<5; high&0x7f == 0 && op.table == 1 {
		a.emit(0xc5, ^high&0x80|last, op.code)
	} else {
		a.emit(0xc4, ^high&0xe0|op.table, last, op.code)
	}
	a.operands(d.base, y)
	a.emit(immediate...)
}

// unary writes an instruction that has only two operands.
func (a *assembler) unary(op opcode, d, x operand, immediate ...byte) {
	a.op(op, d, register(0), x, immediate...)
}

func (a *assembler) move(d, x operand) {
	if d.inMemory {
		a.unary(movdquStore, x, d)
	} else if d != x {
		a.unary(movdquLoad, d, x)
	}
}

// inRegister returns x, loaded into spare if it is in memory.
func (a *assembler) inRegister(x, spare operand) operand {
	if !x.inMemory {
		return x
	}
	a.move(spare, x)
	return spare
}

// blend writes d = yes where mask is set, and otherwise no. Only yes may be in memory.
func (a *assembler) blend(d, no, yes, mask operand) { a.op(pblendvb, d, no, yes, mask.base<<4) }

func (a *assembler) shift(s shift, d, x operand, by int) {
	written := a.written
	a.op(packed(s.code), register(s.variant), d, x, byte(by))
	a.written = written | 1<<d.base
}

func (a *assembler) clear(d operand) { a.op(pxor, d, d, d) }

// scalar writes an instruction on general registers; wide is 8 for 64 bits, or else 0.
func (a *assembler) scalar(wide byte, reg, rm operand, code ...byte) {
	if rex := wide | reg.base>>3<<2 | rm.index>>3<<1 | rm.base>>3; rex != 0 {
		a.emit(0x40 | rex)
	}
	a.emit(code...)
	a.operands(reg.base, rm)
}

func (a *assembler) loadWord(d, x operand) { a.scalar(0, d, x, 0x0f, 0xb7) }

func (a *assembler) storeWord(d, x operand) {
	const onWords = 0x66
	a.emit(onWords)
	a.scalar(0, x, d, 0x89)
}

func (a *assembler) address(d, x operand) { a.scalar(8, d, x, 0x8d) }

func (a *assembler) lowestBit(d, x operand) {
	a.emit(0xf3)
	a.scalar(0, d, x, 0x0f, 0xbc)
}

func (a *assembler) countBits(d, x operand) {
	a.emit(0xf3)
	a.scalar(0, d, x, 0x0f, 0xb8)
}

func (a *assembler) multiply(d, x operand) { a.scalar(0, d, x, 0x0f, 0xaf) }

func (a *assembler) scale(d operand, by int32) {
	a.scalar(0, d, d, 0x69)
	a.emit32(by)
}

func (a *assembler) moveIf(c condition, d, x operand) { a.scalar(0, d, x, 0x0f, 0x40|byte(c)) }

// An arithmetic is an instruction on general registers.
type arithmetic byte

const add, or, sub, xor, cmp arithmetic = 0, 1, 5, 6, 7

// withRegister works on 32 bits.
func (a *assembler) withRegister(op arithmetic, d, x operand) { a.scalar(0, d, x, byte(op)<<3|3) }

func (a *assembler) withConstant(op arithmetic, d operand, n int32) {
	a.scalar(8, register(byte(op)), d, 0x81)
	a.emit32(n)
}

// testBits sets the flags by the bits that a register has in common with a constant.
func (a *assembler) testBits(d operand, bits int32) {
	a.scalar(0, register(0), d, 0xf7)
	a.emit32(bits)
}

// set is for the first eight registers.
func (a *assembler) set(d operand, n uint64) {
	if n == uint64(uint32(n)) {
		a.emit(0xb8 | d.base)
		a.emit32(int32(n))
		return
	}
	a.emit(0x48, 0xb8|d.base)
	a.bytes = binary.LittleEndian.AppendUint64(a.bytes, n)
}

func (a *assembler) newLabel() label {
	a.labels = append(a.labels, -1)
	return label(len(a.labels) - 1)
}

func (a *assembler) mark(l label) { a.labels[l] = int32(len(a.bytes)) }

func (a *assembler) refer(to label, code ...byte) {
	a.emit(code...)
	a.emit32(0)
	a.uses = append(a.uses, use{int32(len(a.bytes)), to})
}

func (a *assembler) jump(to label) { a.refer(to, 0xe9) }

func (a *assembler) jumpIf(c condition, to label) { a.refer(to, 0x0f, 0x80|byte(c)) }

func (a *assembler) call(to label) { a.refer(to, 0xe8) }

func (a *assembler) back() { a.emit(0xc3) }

func (a *assembler) link() {
	for _, u := range a.uses {
		binary.LittleEndian.PutUint32(a.bytes[u.end-4:], uint32(a.labels[u.label]-u.end))
	}
}
