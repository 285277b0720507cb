package tablefile

// Read reads the table in a file, whose name gives its format. An error is a *Problem.
func Read(name string, data []byte, options Options) (*Table, error) {
	return nil, &Problem{Line: 1, Column: 1, Message: "table files cannot be read yet"}
}
