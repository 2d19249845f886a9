package api

import "errors"

// Kind says whose fault an error is.
type Kind string

// The kinds of error.
const (
	Validation  Kind = "validation"  // the input is wrong
	Unsupported Kind = "unsupported" // not possible here or now
	Internal    Kind = "internal"
)

// Code names a cause. The ui shows the catalogue's "error.<code>" for it.
type Code string

// Error is the type of every error that the host returns.
type Error struct {
	Kind Kind
	// Code is "" when Detail says it all.
	Code Code
	// Field is the form field at fault, if any.
	Field Field
	// Detail is untranslated: a server's own message, a path, a config key. It holds no secret.
	Detail string
	Err    error
}

// Field names an input of a form.
type Field string

func (e *Error) Error() string {
	switch {
	case e.Code == "":
		return e.Detail
	case e.Detail == "":
		return string(e.Code)
	}
	return string(e.Code) + ": " + e.Detail
}

func (e *Error) Unwrap() error { return e.Err }

// AsError returns the Error inside err, or an Internal one around it. It returns nil for nil.
func AsError(err error) *Error {
	if err == nil {
		return nil
	}
	if typed, ok := errors.AsType[*Error](err); ok {
		return typed
	}
	return &Error{Kind: Internal, Detail: err.Error(), Err: err}
}

// HasCode reports whether err is an Error with that code.
func HasCode(err error, code Code) bool {
	return err != nil && AsError(err).Code == code
}
