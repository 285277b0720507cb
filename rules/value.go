package rules

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tableodds/tableodds/rules/internal/syntax"
)

// A Kind is one of the sorts of value that a setting can hold.
type Kind uint8

// The kinds.
const (
	Number Kind = iota
	Flag
	Label
	List
	Record
	RuleName // a rule or table, as a value
)

func (k Kind) String() string {
	return [...]string{"number", "flag", "label", "list", "record", "rule"}[k]
}

// A Value is the value of a setting. Its Kind says which of the other fields holds it.
type Value struct {
	Kind   Kind
	Number int64
	Flag   bool
	Text   string   // of a Label or RuleName
	Items  []Value  // of a List, or the fields of a Record
	Names  []string // of a Record's fields, one for each of Items
}

// String writes the value as one would type it after --set, so a label alone has no quotes.
func (v Value) String() string {
	if v.Kind == Label && v.Text != "" && v.Text == strings.TrimSpace(v.Text) && !syntax.IsQuoted(v.Text) {
		return v.Text
	}
	return v.literal()
}

// literal writes the value as a rule file would.
func (v Value) literal() string {
	switch v.Kind {
	case Number:
		return strconv.FormatInt(v.Number, 10)
	case Flag:
		return strconv.FormatBool(v.Flag)
	case Label:
		return syntax.Quote(v.Text)
	case RuleName:
		return v.Text
	}
	parts := make([]string, len(v.Items))
	for i, item := range v.Items {
		parts[i] = item.literal()
		if v.Kind == Record {
			parts[i] = v.Names[i] + ": " + parts[i]
		}
	}
	if v.Kind == List {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{ " + strings.Join(parts, ", ") + " }"
}

// Equal reports whether two values are the same. A record's fields match by name.
func (v Value) Equal(w Value) bool {
	if v.Kind != w.Kind || v.Number != w.Number || v.Flag != w.Flag || v.Text != w.Text || len(v.Items) != len(w.Items) {
		return false
	}
	for i, item := range v.Items {
		j := i
		if v.Kind == Record && v.Names[i] != w.Names[i] {
			j = slices.Index(w.Names, v.Names[i])
		}
		if j < 0 || !item.Equal(w.Items[j]) {
			return false
		}
	}
	return true
}

// MarshalJSON writes a number, a boolean, a string, an array or an object.
func (v Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil), nil }

func (v Value) appendJSON(out []byte) []byte {
	switch v.Kind {
	case Number, Flag:
		return append(out, v.literal()...)
	case Label, RuleName:
		text, _ := json.Marshal(v.Text) // a string always can be
		return append(out, text...)
	}
	brackets := "[]"
	if v.Kind == Record {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, item := range v.Items {
		if i > 0 {
			out = append(out, ',')
		}
		if v.Kind == Record {
			out = append(Value{Kind: Label, Text: v.Names[i]}.appendJSON(out), ':')
		}
		out = item.appendJSON(out)
	}
	return append(out, brackets[1])
}

// UnmarshalJSON reads what MarshalJSON wrote. A rule's name comes back as a Label.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	*v, err = decodeValue(decoder)
	return err
}

func decodeValue(decoder *json.Decoder) (Value, error) {
	token, err := decoder.Token()
	if err != nil {
		return Value{}, err
	}
	switch token := token.(type) {
	case bool:
		return Value{Kind: Flag, Flag: token}, nil
	case string:
		return Value{Kind: Label, Text: token}, nil
	case json.Number:
		n, err := token.Int64()
		if err != nil {
			return Value{}, fmt.Errorf("%s is not a whole number", token)
		}
		return Value{Number: n}, nil
	case json.Delim:
		v := Value{Kind: List}
		if token == '{' {
			v.Kind = Record
		}
		for decoder.More() {
			if v.Kind == Record {
				name, err := decodeValue(decoder)
				if err != nil {
					return Value{}, err
				}
				v.Names = append(v.Names, name.Text)
			}
			item, err := decodeValue(decoder)
			if err != nil {
				return Value{}, err
			}
			v.Items = append(v.Items, item)
		}
		_, err = decoder.Token()
		return v, err
	}
	return Value{}, fmt.Errorf("null is not a value")
}
