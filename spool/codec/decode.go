package codec

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"

	"github.com/segmentio/encoding/json"
)

// A value may fill expansion times its text, and spareBytes more. A list of empty
// objects would otherwise turn a small request into gigabytes.
const (
	expansion  = 64
	spareBytes = 1 << 20
)

type decoder struct {
	*json.Tokenizer
	// room is how many more bytes the elements of lists may fill.
	room int
}

// Decode replaces *value with what data holds. It does not keep data.
func Decode[T any](data []byte, value *T) error {
	d := decoder{json.NewTokenizer(data), expansion*len(data) + spareBytes}
	defer d.Reset(nil)
	*value = *new(T)
	if err := d.advance(); err != nil {
		return err
	}
	return d.decode(reflect.ValueOf(value).Elem())
}

// advance moves to the next token that is no separator.
func (d *decoder) advance() error {
	for d.Next() {
		if d.Delim != ',' && d.Delim != ':' {
			return nil
		}
	}
	return cmp.Or(d.Err, io.ErrUnexpectedEOF)
}

// decode reads the value that begins with the current token.
func (d *decoder) decode(v reflect.Value) error {
	switch class, kind := d.Kind().Class(), v.Kind(); {
	case class == json.Null:
		return nil
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return d.decode(v.Elem())
	case class == json.Num:
		return setNumber(v, d.Value)
	case class == json.String && kind == reflect.String:
		v.SetString(unescape(string(d.String())))
		return nil
	case class == json.String && isBytes(v.Type()):
		bytes, err := base64.StdEncoding.AppendDecode(nil, d.String())
		v.SetBytes(bytes)
		return err
	case class == json.Bool && kind == reflect.Bool:
		v.SetBool(d.Bool())
		return nil
	case class == json.Object && kind == reflect.Struct:
		return d.decodeStruct(v)
	case class == json.Object && kind == reflect.Map:
		return d.decodeMap(v)
	case class == json.Array && kind == reflect.Slice:
		return d.decodeSlice(v)
	}
	return mismatch(v, d.Value)
}

func mismatch(v reflect.Value, token []byte) error {
	return fmt.Errorf("%.20q does not begin a %s", token, v.Type())
}

func setNumber(v reflect.Value, token []byte) (err error) {
	switch {
	case v.CanInt():
		var n int64
		n, err = strconv.ParseInt(string(token), 10, v.Type().Bits())
		v.SetInt(n)
	case v.CanUint():
		var n uint64
		n, err = strconv.ParseUint(string(token), 10, v.Type().Bits())
		v.SetUint(n)
	case v.CanFloat():
		var n float64
		n, err = strconv.ParseFloat(string(token), 64)
		v.SetFloat(n)
	default:
		err = mismatch(v, token)
	}
	return err
}

// members calls visit with each key of an object, at the first token of its value.
func (d *decoder) members(visit func(key []byte) error) error {
	for {
		if err := d.advance(); err != nil || d.Delim == '}' {
			return err
		}
		if d.Kind().Class() != json.String {
			return fmt.Errorf("%.20q is no key", d.Value)
		}
		key := d.String()
		if err := d.advance(); err != nil {
			return err
		}
		if err := visit(key); err != nil {
			return err
		}
	}
}

func (d *decoder) decodeStruct(v reflect.Value) error {
	fields, next := fieldsOf(v.Type()), 0
	return d.members(func(key []byte) error {
		// Keys come in the order of the fields, so the search goes on from the last.
		for range fields {
			f := &fields[next]
			next++
			if next == len(fields) {
				next = 0
			}
			if f.name == string(key) {
				return d.decode(v.FieldByIndex(f.index))
			}
		}
		return d.skip()
	})
}

func (d *decoder) skip() error {
	if d.Delim == 0 {
		return nil
	}
	for depth := d.Depth; ; {
		if err := d.advance(); err != nil || d.Depth <= depth {
			return err
		}
	}
}

func (d *decoder) decodeMap(v reflect.Value) error {
	v.Set(reflect.MakeMap(v.Type()))
	return d.members(func(text []byte) error {
		key, element := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		if key.Kind() == reflect.String {
			key.SetString(unescape(string(text)))
		} else if err := setNumber(key, text); err != nil {
			return err
		}
		err := d.decode(element)
		v.SetMapIndex(key, element)
		return err
	})
}

func (d *decoder) decodeSlice(v reflect.Value) error {
	for n := v.Len(); ; n++ {
		if err := d.advance(); err != nil || d.Delim == ']' {
			return err
		}
		d.room -= int(v.Type().Elem().Size())
		if d.room < 0 {
			return errors.New("a list is too long for what it holds")
		}
		v.Grow(1)
		v.SetLen(n + 1)
		if err := d.decode(v.Index(n)); err != nil {
			return err
		}
	}
}
