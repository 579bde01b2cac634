; As SPIR 1.2 has it: the kernels are listed apart, a sampler is an int, and builtins have their old symbols.
target triple = "spir64-unknown-unknown"

@ten = addrspace(2) constant half 10.0
@nearest = addrspace(2) constant i32 18 ; CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST

define spir_kernel void @pixels(ptr addrspace(1) %from, i32 %sampler, ptr addrspace(1) %to) {
  %own = load i32, ptr addrspace(2) @nearest
  %first = call spir_func <4 x i32> @_Z11read_imagei16ocl_image2darray11ocl_samplerDv4_i(ptr addrspace(1) %from, i32 %sampler, <4 x i32> zeroinitializer)
  %last = call spir_func <4 x i32> @_Z11read_imagei16ocl_image2darray11ocl_samplerDv4_i(ptr addrspace(1) %from, i32 %own, <4 x i32> <i32 9, i32 0, i32 0, i32 0>)
  %sum = add <4 x i32> %first, %last
  call spir_func void @_Z12write_imagei16ocl_image2darrayDv4_iS_(ptr addrspace(1) %to, <4 x i32> zeroinitializer, <4 x i32> %sum)
  ret void
}

; Adds ten and the fourth word to each work-item's own word.
define spir_kernel void @words(ptr addrspace(1) %data, ptr addrspace(3) %tile) {
  %events = alloca ptr
  %event = call spir_func ptr @_Z21async_work_group_copyPU3AS3Dv4_iPKU3AS1S_m9ocl_event(ptr addrspace(3) %tile, ptr addrspace(1) %data, i64 1, ptr null)
  store ptr %event, ptr %events
  call spir_func void @_Z17wait_group_eventsiP9ocl_event(i32 1, ptr %events)
  %four = call spir_func <4 x i32> @_Z6vload4mPKU3AS3i(i64 0, ptr addrspace(3) %tile)
  %fourth = extractelement <4 x i32> %four, i32 3
  %real = call spir_func float @_Z11vloada_halfmPKU3AS2Dh(i64 0, ptr addrspace(2) @ten)
  %ten = fptosi float %real to i32
  %sum = add i32 %fourth, %ten
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %place = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %before = call spir_func i32 @_Z10atomic_addPVU3AS1ii(ptr addrspace(1) %place, i32 %sum)
  ret void
}

define spir_kernel void @shifts(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %low = trunc i64 %id to i32
  %far = add i32 %low, 32
  %bit = shl i32 1, %far
  %both = insertelement <2 x i32> zeroinitializer, i32 %far, i32 1
  %halved = lshr <2 x i32> <i32 256, i32 256>, %both
  %second = extractelement <2 x i32> %halved, i32 1
  %sum = add i32 %bit, %second
  %place = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %sum, ptr addrspace(1) %place
  ret void
}

declare spir_func <4 x i32> @_Z11read_imagei16ocl_image2darray11ocl_samplerDv4_i(ptr addrspace(1), i32, <4 x i32>)
declare spir_func void @_Z12write_imagei16ocl_image2darrayDv4_iS_(ptr addrspace(1), <4 x i32>, <4 x i32>)
declare spir_func ptr @_Z21async_work_group_copyPU3AS3Dv4_iPKU3AS1S_m9ocl_event(ptr addrspace(3), ptr addrspace(1), i64, ptr)
declare spir_func void @_Z17wait_group_eventsiP9ocl_event(i32, ptr)
declare spir_func <4 x i32> @_Z6vload4mPKU3AS3i(i64, ptr addrspace(3))
declare spir_func float @_Z11vloada_halfmPKU3AS2Dh(i64, ptr addrspace(2))
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i32 @_Z10atomic_addPVU3AS1ii(ptr addrspace(1), i32)

define spir_kernel void @share_nine(ptr addrspace(1) %data) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %place = getelementptr float, ptr addrspace(1) %data, i64 %id
  %divisor = load float, ptr addrspace(1) %place
  %quotient = fdiv float 9.0, %divisor, !fpmath !{float 2.5}
  store float %quotient, ptr addrspace(1) %place
  ret void
}

!opencl.kernels = !{!0, !1, !2, !3}
!0 = !{ptr @pixels,
       !{!"kernel_arg_access_qual", !"read_only", !"none", !"write_only"},
       !{!"kernel_arg_base_type", !"image2d_array_t", !"sampler_t", !"image2d_array_t"}}
!1 = !{ptr @words, !{!"kernel_arg_name", !"data", !"tile"}, !{!"reqd_work_group_size", i32 4, i32 1, i32 1}}
!2 = !{ptr @shifts}
!3 = !{ptr @share_nine}
