// Package engine is what the engines and the code that runs them agree on.
//
// A result travels as words: a number, flag or label is one word, a record is its
// fields in the order of its type, and a list is its length and then its items.
package engine

import (
	"context"

	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/rng"
)

// A Plan is a program made ready to play. Workers share it.
type Plan interface {
	// NewPlayer returns a player for one goroutine.
	NewPlayer() Player
}

// A Player plays blocks of trials. What a block gives depends only on the plan,
// the stream and the number of trials, never on the blocks played before.
type Player interface {
	// Play gives the sink every kept trial. Its error is a *TrialFault, the
	// context's error, or the sink's.
	Play(ctx context.Context, stream *rng.Stream, trials int64, sink Sink) error
}

// A Sink counts results. The words are only valid during the call.
type Sink interface {
	Add(result []int64, trials int64) error
}

// A ColumnSink can also take many results at once, as a column for each of their words, none of which is in a list.
type ColumnSink interface {
	AddColumns(columns [][]int16) error
}

// A TrialFault is the first fault of a block.
type TrialFault struct {
	*ir.Fault
	Trial int64 // how many of the block's trials had ended before it
}

// Flatten appends the words of a value.
func Flatten(words []int64, v ir.Value, t *ir.Type) []int64 {
	switch t.Kind {
	case ir.List:
		words = append(words, int64(len(v.Items)))
		for _, item := range v.Items {
			words = Flatten(words, item, t.Item)
		}
	case ir.Record:
		for i, field := range v.Items {
			words = Flatten(words, field, t.Fields[i].Type)
		}
	default:
		words = append(words, v.N)
	}
	return words
}

// Rebuild reads one value off the front of words.
func Rebuild(words []int64, t *ir.Type) (v ir.Value, rest []int64) {
	switch t.Kind {
	case ir.List:
		v.Items, words = make([]ir.Value, words[0]), words[1:]
		for i := range v.Items {
			v.Items[i], words = Rebuild(words, t.Item)
		}
	case ir.Record:
		v.Items = make([]ir.Value, len(t.Fields))
		for i := range v.Items {
			v.Items[i], words = Rebuild(words, t.Fields[i].Type)
		}
	default:
		v.N, words = words[0], words[1:]
	}
	return v, words
}
