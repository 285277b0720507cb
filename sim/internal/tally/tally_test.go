package tally

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tableodds/tableodds/rules/ir"
)

var (
	number  = &ir.Measure{Type: &ir.Type{Kind: ir.Number}}
	numbers = &ir.Measure{Type: &ir.Type{Kind: ir.List, Item: number.Type}, Item: number}
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func binsOf(counts map[int64]int64) (bins []Bin) {
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		bins = append(bins, Bin{value, counts[value]})
	}
	return bins
}

func TestCountsMatchAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	centres := []int64{0, 5000, math.MinInt64, math.MaxInt64} // offsets from these wrap round
	for round := range 300 {
		total, parts := New(number, nil), []*Tally{New(number, nil), New(number, nil)}
		want, reach := map[int64]int64{}, int64(1)<<random.IntN(18)
		for range 2000 {
			value, n := centres[(round+random.IntN(1+round%3))%4]+random.Int64N(2*reach)-reach, 1+random.Int64N(3)
			part := parts[random.IntN(2)]
			check(t, part.Add([]int64{value}, n))
			if want[value] += n; random.IntN(300) == 0 {
				check(t, total.Absorb(part))
			}
		}
		check(t, total.Absorb(parts[0]))
		check(t, total.Absorb(parts[1]))
		if got := total.Bins(total.Layout.Columns[0]); !slices.Equal(got, binsOf(want)) || total.Kept != Total(got) {
			t.Fatalf("round %d: the counts differ", round)
		}
	}
}

func TestLimitOnDistinctValues(t *testing.T) {
	for _, step := range []int64{1, 1000} { // in the window, and outside it
		if step > 1 && testing.Short() {
			break
		}
		counts := New(number, nil)
		for i := range int64(MaxDistinct) {
			if err := counts.Add([]int64{i * step}, 1); err != nil {
				t.Fatal(err)
			}
		}
		check(t, counts.CheckLimits())
		extra := New(number, nil)
		check(t, extra.Add([]int64{-1}, 1))
		if err := counts.Absorb(extra); err == nil || !strings.Contains(err.Error(), "`result` has too many") {
			t.Errorf("one value too many gives %v", err)
		}
	}
}

func TestListsOfTwoLengthsAddUpByPlace(t *testing.T) {
	number := &ir.Measure{Type: &ir.Type{Kind: ir.Number}}
	list := &ir.Measure{Type: &ir.Type{Kind: ir.List, Item: number.Type}, Item: number}
	one, two := New(list, nil), New(list, nil)
	if err := errors.Join(one.Add([]int64{1, 5}, 2), two.Add([]int64{2, 5, 9}, 3), one.Absorb(two)); err != nil {
		t.Fatal(err)
	}
	columns := one.Columns()
	if len(columns) != 2 || !slices.Equal(one.Bins(columns[0]), []Bin{{5, 5}}) || !slices.Equal(one.Bins(columns[1]), []Bin{{9, 3}}) || two.Columns() != nil {
		t.Errorf("%+v", columns)
	}
}

func TestJointStaysRightWhenItOverflows(t *testing.T) {
	counts := New(numbers, []Figure{{Name: "rate", Terms: 2}})
	joint := NewJoint(counts, func(result []int64, readings []Reading) error {
		readings[0], readings[1] = Reading{result[1] - result[2], true}, Reading{result[2], result[1]%2 == 0}
		return nil
	})
	random := rand.New(rand.NewPCG(3, 4))
	gaps, products := map[int64]int64{}, int64(0)
	for range 3 * maxEntries {
		a, b := random.Int64N(600), random.Int64N(600)
		check(t, joint.Add([]int64{2, a, b}, 2))
		if gaps[a-b] += 2; a%2 == 0 {
			products += 2 * (a - b) * b
		}
	}
	check(t, joint.Flush())
	terms, cross, _ := counts.Figure(0)
	if !slices.Equal(terms[0], binsOf(gaps)) || cross.AB.Int64() != products || cross.Trials != Total(terms[1]) || len(joint.counts) > maxEntries {
		t.Errorf("the products add up to %v, want %d", &cross.AB, products)
	}
}

func TestAddDoesNotAllocate(t *testing.T) {
	counts := New(numbers, []Figure{{Name: "figure", Terms: 1}})
	joint := NewJoint(counts, func([]int64, []Reading) error { return nil })
	results := [][]int64{{2, 1, 6}, {2, 1 << 40, -3}}
	if n := testing.AllocsPerRun(100, func() {
		for _, result := range results {
			check(t, joint.Add(result, 1))
		}
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkAdd(b *testing.B) {
	counts, result := New(numbers, nil), []int64{4, 0, 0, 0, 0}
	for i := int64(0); b.Loop(); i++ {
		result[1+i&3] = i * 7 & 15
		_ = counts.Add(result, 1)
	}
}

func TestColumnsCountAsRowsDo(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, reach := range []int{1, 6, 300, 16000} {
		tally, want := New(number, nil), map[int64]int64{}
		for range 20 {
			column := make([]int16, 1+random.IntN(100))
			for i := range column {
				column[i] = int16(random.IntN(2*reach) - reach)
				want[int64(column[i])]++
			}
			check(t, tally.AddColumns([][]int16{column}))
		}
		if got := tally.words[0].bins(); !slices.Equal(got, binsOf(want)) {
			t.Errorf("within %d, got %v, want %v", reach, got, binsOf(want))
		}
	}
}
