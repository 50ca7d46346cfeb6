package codec

import (
	"encoding/base64"
	"reflect"
	"strconv"

	"github.com/segmentio/encoding/json"
)

// Append appends the encoding of *value to buffer. It holds no newline. T must
// be plain data: no interface, function or channel.
func Append[T any](buffer []byte, value *T) []byte { return encode(buffer, reflect.ValueOf(value)) }

func encode(b []byte, v reflect.Value) []byte {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return json.AppendEscape(b, escape(v.String()), 0)
	case v.CanInt():
		return strconv.AppendInt(b, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(b, v.Uint(), 10)
	case v.CanFloat():
		return strconv.AppendFloat(b, v.Float(), 'g', -1, 64)
	case kind == reflect.Bool:
		return strconv.AppendBool(b, v.Bool())
	case kind == reflect.Struct:
		return encodeStruct(b, v)
	case kind == reflect.Pointer && v.IsNil():
		return append(b, "null"...)
	case kind == reflect.Pointer:
		return encode(b, v.Elem())
	case kind == reflect.Map:
		return encodeMap(b, v)
	case isBytes(v.Type()):
		return append(base64.StdEncoding.AppendEncode(append(b, '"'), v.Bytes()), '"')
	}
	b = append(b, '[')
	for i := range v.Len() {
		b = append(encode(b, v.Index(i)), ',')
	}
	return end(b, ']')
}

func encodeStruct(b []byte, v reflect.Value) []byte {
	b = append(b, '{')
	for _, f := range fieldsOf(v.Type()) {
		if value := v.FieldByIndex(f.index); !empty(value) {
			b = append(append(append(b, '"'), f.name...), '"', ':')
			b = append(encode(b, value), ',')
		}
	}
	return end(b, '}')
}

func empty(v reflect.Value) bool {
	if kind := v.Kind(); kind == reflect.Slice || kind == reflect.Map {
		return v.Len() == 0
	}
	return v.IsZero()
}

func encodeMap(b []byte, v reflect.Value) []byte {
	b = append(b, '{')
	for entries := v.MapRange(); entries.Next(); {
		if key := entries.Key(); key.Kind() == reflect.String {
			b = encode(b, key)
		} else {
			b = append(encode(append(b, '"'), key), '"')
		}
		b = append(encode(append(b, ':'), entries.Value()), ',')
	}
	return end(b, '}')
}

// end closes an object or an array, in place of its last comma.
func end(b []byte, closer byte) []byte {
	if b[len(b)-1] == ',' {
		b = b[:len(b)-1]
	}
	return append(b, closer)
}
