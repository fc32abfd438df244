// What a lighting model is given and what it returns. A model is one function:
//
//   Terms shade(Surface surface, Light light)
//
// It is called once for the scene's ambient light and once for each light, and the results are summed.
// Vectors are in camera space: X right, Y up, looking along -Z.

const float PI = 3.14159265359;

struct Surface {
  vec3 position;  // in the scene's units
  vec3 n;         // unit normal of the side that is seen
  vec3 v;         // unit vector to the eye
  vec3 coat_n;    // the clear coat's, which the normal map does not turn
  vec3 t;         // where the material gives anisotropy: the unit vector along which highlights stretch
#ifdef MODEL_READS_UV
  vec2 uv;        // the mesh's first texture coordinates, from the bottom left; 0 if it has none
#endif
  // The material's inputs, with their maps applied: kd, ka, ks, shininess, metallic, roughness and so on.
#define DECLARE_INPUT(type, name, default_value) type name;
  FOR_EACH_MODEL_INPUT(DECLARE_INPUT)
};

struct Light {
  bool everywhere;  // true for the scene's ambient light, whose l is n and whose diffuse and specular are 0
  vec3 l;           // unit vector to the light
  vec3 ambient;
  vec3 diffuse;
  vec3 specular;
};

// Attenuation and a spot's cone then scale all three, and a shadow scales the last two.
struct Terms {
  vec3 ambient;
  vec3 diffuse;
  vec3 specular;
};

// max(base, 0)^exponent, with 0^0 = 1, which GLSL leaves undefined.
float power(float base, float exponent) { return exponent == 0.0 ? 1.0 : pow(max(base, 0.0), exponent); }

// The zero vector stays zero instead of becoming NaN.
vec3 unit(vec3 vector) { return vector * inversesqrt(max(dot(vector, vector), 1e-30)); }
