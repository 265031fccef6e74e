// Stands in for the toolkit: the most used constants.
#pragma once

#define CUDART_INF_F __builtin_inff()
#define CUDART_INF __builtin_inf()
#define CUDART_NAN_F __builtin_nanf("")
#define CUDART_NAN __builtin_nan("")
#define CUDART_PI 3.141592653589793
#define CUDART_PI_F 3.14159265f
