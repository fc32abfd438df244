// Convolves the environment with GGX lobes and with the cosine: Karis 2013, "Real Shading in Unreal
// Engine 4". Each sample reads the mip level as wide as its share of the lobe (Krivanek and Colbert 2008).
#include "model_interface.glsl"
#include "environment.glsl"

uniform float u_texel_solid_angle;
out vec4 o_color;

const int SAMPLES = 64;

void main() {
  float band = floor(gl_FragCoord.y / float(PREFILTERED_BAND_ROWS));
  float polar = PI * (gl_FragCoord.y / float(PREFILTERED_BAND_ROWS) - band);
  float around = PI * (gl_FragCoord.x / float(PREFILTERED_BAND_ROWS) - 1.0);
  vec3 n = vec3(sin(polar) * sin(around), cos(polar), -sin(polar) * cos(around));
  vec3 east = vec3(cos(around), 0, sin(around));
  vec3 north = cross(n, east);
  bool irradiance = band == ROUGH_BANDS;
  float alpha2 = irradiance ? 1.0 : pow((band + 1.0) / ROUGH_BANDS, 4.0);  // at 1, GGX samples the cosine

  vec4 sum = vec4(0);
  for (int i = 0; i < SAMPLES; ++i) {
    float u = (float(i) + 0.5) / float(SAMPLES);
    float turn = 2.39996323 * float(i);  // the golden angle
    float cos2 = (1.0 - u) / (1.0 + (alpha2 - 1.0) * u);
    vec3 h = sqrt(1.0 - cos2) * (cos(turn) * east + sin(turn) * north) + sqrt(cos2) * n;
    vec3 l = irradiance ? h : reflect(-n, h);
    float d = cos2 * (alpha2 - 1.0) + 1.0;
    float density = irradiance ? sqrt(cos2) / PI : alpha2 / (4.0 * PI * d * d);
    float level = 0.5 * log2(1.0 / (float(SAMPLES) * density * u_texel_solid_angle)) + 0.5;
    sum += vec4(environment_at(l, level), 1) * (irradiance ? 1.0 : max(dot(n, l), 0.0));
  }
  o_color = sum / sum.a;
}
