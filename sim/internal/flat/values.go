package flat

import (
	"iter"
	"math"
	"math/bits"

	"github.com/tableodds/tableodds/sim/internal/code"
)

// values is a set that holds every value that a word can have: an interval, less some gaps if it is short.
type values struct {
	low, high int64
	gaps      uint64 // a bit for each number from low
}

var (
	nothing  = values{low: 1}
	anything = between(math.MinInt64, math.MaxInt64)
	flags    = between(0, 1)
)

func between(low, high int64) values {
	if low > high {
		return nothing
	}
	return values{low: low, high: high}
}

func only(n int64) values { return values{low: n, high: n} }

// fromBits returns the set with a member for each bit, counted from low.
func fromBits(low int64, members uint64) values {
	if members == 0 {
		return nothing
	}
	skipped := bits.TrailingZeros64(members)
	low, members = low+int64(skipped), members>>skipped
	last := bits.Len64(members) - 1
	return values{low, low + int64(last), (2<<last - 1) &^ members}
}

func (v values) empty() bool { return v.low > v.high }

func (v values) single() bool { return v.low == v.high }

// short reports whether the set knows its gaps.
func (v values) short() bool { return !v.empty() && uint64(v.high-v.low) < 64 }

// bounded reports whether sums and products of its members are sure not to overflow.
func (v values) bounded() bool { return math.MinInt32 <= v.low && v.high <= math.MaxInt32 }

// members has a bit for each member of a short set, counted from its low.
func (v values) members() uint64 { return (2<<(v.high-v.low) - 1) &^ v.gaps }

// count is of a short set.
func (v values) count() int { return bits.OnesCount64(v.members()) }

// all yields the members of a short set.
func (v values) all() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for left := v.members(); left != 0 && yield(v.low+int64(bits.TrailingZeros64(left))); left &= left - 1 {
		}
	}
}

func (v values) has(n int64) bool { return v.low <= n && n <= v.high && v.gaps>>uint64(n-v.low)&1 == 0 }

func (v values) union(w values) values {
	switch {
	case v == w, w.empty():
		return v
	case v.empty():
		return w
	}
	both := between(min(v.low, w.low), max(v.high, w.high))
	if !both.short() {
		return both
	}
	return fromBits(both.low, v.members()<<(v.low-both.low)|w.members()<<(w.low-both.low))
}

func (v values) intersect(w values) values {
	both := between(max(v.low, w.low), min(v.high, w.high))
	if v.gaps|w.gaps == 0 || both.empty() {
		return both
	}
	return fromBits(both.low, both.members()&^(v.gaps>>uint64(both.low-v.low))&^(w.gaps>>uint64(both.low-w.low)))
}

// where returns the members that compare so with some member of w.
func (v values) where(cond code.Cond, w values) values {
	found := nothing
	if w.empty() {
		return found
	}
	if cond&code.Lt != 0 && w.high > math.MinInt64 {
		found = v.intersect(between(math.MinInt64, w.high-1))
	}
	if cond&code.Eq != 0 {
		found = found.union(v.intersect(w))
	}
	if cond&code.Gt != 0 && w.low < math.MaxInt64 {
		found = found.union(v.intersect(between(w.low+1, math.MaxInt64)))
	}
	return found
}

// truths returns the flags that comparing the members of two sets can give.
func (v values) truths(cond code.Cond, w values) values {
	return flagsWith(!v.where(cond.Not(), w).empty(), !v.where(cond, w).empty())
}

func flagsWith(no, yes bool) values {
	found := nothing
	if no {
		found = only(0)
	}
	if yes {
		found = found.union(only(1))
	}
	return found
}
