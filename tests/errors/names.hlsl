struct Light { float3 colour; };
Texture2D Image;
float16_t Small; // error: needs -enable-16bit-types
Ligth Sun; // error: unknown type name 'Ligth'; did you mean 'Light'?

[numthreads(1, 1, 1)]
void main() {
    Light light;
    float brightness = 1;
    light.color = 0; // error: no member named 'color' in 'Light'; did you mean 'colour'?
    brigthness = 2; // error: did you mean 'brightness'?
    normalise(light.colour); // error: did you mean 'normalize'?
    Image.Laod(0); // error: did you mean 'Load'?
    int brightness; // error: redefinition of 'brightness'
    // The fault in its declaration has been reported, so this is quiet.
    Sun.colour = 1;
}
