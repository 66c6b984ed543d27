;; An HDF5 filter plugin that unpacks LZF, as h5py writes it. h5wasm loads it as an Emscripten side module.
;; The plugin of h5wasm-plugins 0.2 aborts on arrays of texts, which every h5ad file has.
(module
  (import "env" "memory" (memory 0))
  (import "env" "__indirect_function_table" (table 0 funcref))
  (import "env" "__memory_base" (global $description i32))
  (import "env" "__table_base" (global $slot i32))
  (import "env" "malloc" (func $malloc (param i32) (result i32)))
  (import "env" "free" (func $free (param i32)))
  (elem (global.get $slot) $filter)

  ;; Gives the unpacked size, or 0 for damaged input. With no $out, it only measures.
  ;; A byte under 32 starts a run of literals. Any other holds a length and a distance back, from which to copy.
  (func $unpack (param $in i32) (param $end i32) (param $out i32) (result i32)
    (local $size i32) (local $code i32) (local $length i32) (local $from i32)
    (loop $runs
      (local.set $code (i32.load8_u (local.get $in)))
      (local.set $in (i32.add (local.get $in) (i32.const 1)))
      (if (i32.lt_u (local.get $code) (i32.const 32))
        (then
          (local.set $length (i32.add (local.get $code) (i32.const 1)))
          (local.set $from (local.get $in))
          (local.set $in (i32.add (local.get $in) (local.get $length))))
        (else
          (local.set $length (i32.add (i32.shr_u (local.get $code) (i32.const 5)) (i32.const 2)))
          ;; The longest length goes on in the next byte.
          (if (i32.eq (local.get $length) (i32.const 9))
            (then
              (local.set $length (i32.add (local.get $length) (i32.load8_u (local.get $in))))
              (local.set $in (i32.add (local.get $in) (i32.const 1)))))
          (local.set $from
            (i32.sub
              (i32.sub (local.get $size) (i32.const 1))
              (i32.or (i32.shl (i32.and (local.get $code) (i32.const 31)) (i32.const 8)) (i32.load8_u (local.get $in)))))
          (if (i32.lt_s (local.get $from) (i32.const 0)) (then (return (i32.const 0))))
          (local.set $from (i32.add (local.get $out) (local.get $from)))
          (local.set $in (i32.add (local.get $in) (i32.const 1)))))
      (if (i32.gt_u (local.get $in) (local.get $end)) (then (return (i32.const 0))))
      (if (local.get $out)
        ;; A byte at a time, since a copy may overlap its own output.
        (then
          (loop $bytes
            (i32.store8 (i32.add (local.get $out) (local.get $size)) (i32.load8_u (local.get $from)))
            (local.set $size (i32.add (local.get $size) (i32.const 1)))
            (local.set $from (i32.add (local.get $from) (i32.const 1)))
            (br_if $bytes (local.tee $length (i32.sub (local.get $length) (i32.const 1))))))
        (else (local.set $size (i32.add (local.get $size) (local.get $length)))))
      (br_if $runs (i32.lt_u (local.get $in) (local.get $end))))
    (local.get $size))

  ;; H5Z_func_t: puts the unpacked bytes in the place of the buffer, and gives their number, or 0 if it fails.
  (func $filter (param $flags i32) (param $count i32) (param $settings i32)
    (param $packed i32) (param $capacity i32) (param $buffer i32) (result i32)
    (local $in i32) (local $end i32) (local $out i32) (local $size i32)
    (local.set $in (i32.load (local.get $buffer)))
    (local.set $end (i32.add (local.get $in) (local.get $packed)))
    (local.set $size (call $unpack (local.get $in) (local.get $end) (i32.const 0)))
    (if (i32.le_s (local.get $size) (i32.const 0)) (then (return (i32.const 0))))
    (if (i32.eqz (local.tee $out (call $malloc (local.get $size)))) (then (return (i32.const 0))))
    (drop (call $unpack (local.get $in) (local.get $end) (local.get $out)))
    (call $free (local.get $in))
    (i32.store (local.get $buffer) (local.get $out))
    (i32.store (local.get $capacity) (local.get $size))
    (local.get $size))

  ;; H5PL_TYPE_FILTER
  (func (export "H5PLget_plugin_type") (result i32) (i32.const 0))

  ;; H5Z_class2_t, in memory that starts as zeros: its version, LZF's number, that it decodes, and the function.
  (func (export "H5PLget_plugin_info") (result i32)
    (i32.store offset=0 (global.get $description) (i32.const 1))
    (i32.store offset=4 (global.get $description) (i32.const 32000))
    (i32.store offset=12 (global.get $description) (i32.const 1))
    (i32.store offset=28 (global.get $description) (global.get $slot))
    (global.get $description)))
