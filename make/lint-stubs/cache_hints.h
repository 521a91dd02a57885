// An older clang lacks these. As templates they can stand beside the toolkit's for half precision.
template <class T> __device__ T __ldcg(const T *address);
template <class T> __device__ T __ldcs(const T *address);
template <class T> __device__ void __stcs(T *address, T value);
template <class T> __device__ void __stcg(T *address, T value);
