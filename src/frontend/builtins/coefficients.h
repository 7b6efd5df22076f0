// Written by fit_coefficients.py. A series starts with its constant term.

#if BITS == 32
// The sum of its parts.
static constant real ln_2[] = {0x1.62e4p-1f, 0x1.7f7d1cp-20f};
// The sum of its parts.
static constant real log10_2[] = {0x1.344p-2f, 0x1.3509f8p-18f};
// The sum of its parts.
static constant real half_pi[] = {0x1.921fb6p+0f, -0x1.777a5cp-25f, -0x1.ee59dap-50f};
// The sum of its parts.
static constant real two_thirds[] = {0x1.555556p-1f, -0x1.555556p-26f};
// e^r = 1 + r + r^2 P(r)
static constant real exp_series[] = {0x1.fffffcp-2f, 0x1.55549p-3f, 0x1.5558f4p-5f, 0x1.123a6ap-7f,
                                     0x1.6a235p-10f};
// e^r - 1 = r + r^2 P(r)
static constant real expm1_series[] = {0x1p-1f,        0x1.555554p-3f,  0x1.5554bp-5f,
                                       0x1.11118ap-7f, 0x1.6d7296p-10f, 0x1.a032aep-13f};
// 2^r = 1 + r P(r)
static constant real exp2_series[] = {0x1.62e43p-1f, 0x1.ebfbdcp-3f, 0x1.c6aee6p-5f,
                                      0x1.3b2d5p-7f, 0x1.5f3f3p-10f, 0x1.41fb3cp-13f};
// 10^r = 1 + r P(r)
static constant real exp10_series[] = {0x1.26bb1cp+1f, 0x1.53524ap+1f, 0x1.046f68p+1f,
                                       0x1.2bd9d8p+0f, 0x1.158502p-1f, 0x1.a68b54p-3f};
// sinh x = x + x^3 P(x^2)
static constant real sinh_series[] = {0x1.555556p-3f, 0x1.111136p-7f, 0x1.9ffe12p-13f,
                                      0x1.7a267cp-19f};
// ln(1 + f) = f + f^2 P(f)
static constant real log_series[] = {-0x1.fffffap-2f, 0x1.5556f4p-2f,  -0x1.00049ep-2f,
                                     0x1.98d27ep-3f,  -0x1.535c1ep-3f, 0x1.318708p-3f,
                                     -0x1.250e02p-3f, 0x1.65d458p-4f};
// 2 atanh s = 2s + 2/3 s^3 + s^5 P(s^2)
static constant real atanh_series[] = {0x1.999ap-2f, 0x1.245252p-2f, 0x1.dfaaa6p-3f};
// sin r = r + r^3 P(r^2)
static constant real sin_series[] = {-0x1.555544p-3f, 0x1.1106a4p-7f, -0x1.990df6p-13f};
// cos r = 1 + r^2 P(r^2)
static constant real cos_series[] = {-0x1p-1f, 0x1.55553cp-5f, -0x1.6c0768p-10f, 0x1.98f272p-16f};
// atan t = t + t^3 P(t^2)
static constant real atan_series[] = {-0x1.5554e6p-2f, 0x1.997adcp-3f,  -0x1.231b66p-3f,
                                      0x1.b568e2p-4f,  -0x1.36804ep-4f, 0x1.64cad8p-5f,
                                      -0x1.0fab1ep-6f, 0x1.85e3ecp-9f};
// asin s = s + s^3 P(s^2)
static constant real asin_series[] = {0x1.5555cap-3f, 0x1.33014ep-4f, 0x1.748c5cp-5f,
                                      0x1.8ba2a6p-6f, 0x1.59da84p-5f};
// erf x = x P(x^2)
static constant real erf_series[] = {0x1.20dd74p+0f,  -0x1.81273ep-2f, 0x1.ce2cf8p-4f,
                                     -0x1.b7f90cp-6f, 0x1.5405bp-8f,   -0x1.a3f6fap-11f,
                                     0x1.496a28p-14f};
// 1 / f! = 1 + f P(f)
static constant real factorial_series[] = {0x1.2788ccp-1f, -0x1.4fcec6p-1f, -0x1.5867c4p-5f,
                                           0x1.557abp-3f,  -0x1.5e2f3cp-5f, -0x1.1fed36p-7f,
                                           0x1.b023bep-8f, -0x1.1fa9a6p-10f};
// a! = sqrt(a) (a / e)^a P(1 / a)
static constant real stirling_series[] = {0x1.40d932p+1f, 0x1.abcc4p-3f, 0x1.1d4472p-7f,
                                          -0x1.bc32bap-8f};
// erfc x = 2^P(x - 1)
static constant real erf_tail_series[] = {-0x1.558ebp+1f, -0x1.e752b6p+1f, -0x1.376b96p+0f,
                                          -0x1.e72f4p-5f, 0x1.c1338cp-7f,  -0x1.2c6756p-9f,
                                          0x1.940c9cp-13f};
// erfc x = e^(-x^2) (1 + t) P(t), where t = -x / (x + 2)
static constant real erfc_series[] = {
    0x1p+0f,        0x1.41baa2p+0f,  0x1.f20396p-2f,  -0x1.b548fap-3f, -0x1.c5f726p-4f,
    0x1.9f91ecp-5f, -0x1.803ad4p-4f, -0x1.f8f09cp-4f, -0x1.291a12p-6f, 0x1.625e42p-7f};
// 2^f = 1 + f P(f)
static constant real quick_exp2_series[] = {0x1.62e4bap-1f, 0x1.ebdb56p-3f, 0x1.c91ce6p-5f,
                                            0x1.277858p-7f, 0x1.e974eep-10f};
// log2(1 + f) = f P(f)
static constant real quick_log2_series[] = {0x1.71548ep+0f,  -0x1.715692p-1f, 0x1.ec2956p-2f,
                                            -0x1.6ffe8ap-2f, 0x1.2eccd4p-2f,  -0x1.13cf3ap-2f,
                                            0x1.5f8652p-3f};
// sin(pi h) = h P(h^2)
static constant real quick_sin_series[] = {0x1.921f9cp+1f, -0x1.4ab628p+2f, 0x1.4594d8p+1f,
                                           -0x1.1de616p-1f};
#else
// The sum of its parts.
static constant real ln_2[] = {0x1.62e42fefa4p-1, -0x1.8432a1b0e2634p-43};
// The sum of its parts.
static constant real log10_2[] = {0x1.34413509f8p-2, -0x1.80433b83b532ap-44};
// The sum of its parts.
static constant real half_pi[] = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54,
                                  -0x1.f1976b7ed8fbcp-110};
// The sum of its parts.
static constant real two_thirds[] = {0x1.5555555555555p-1, 0x1.5555555555555p-55};
// e^r = 1 + r + r^2 P(r)
static constant real exp_series[] = {
    0x1.000000000000ap-1,  0x1.55555555554f9p-3,  0x1.55555555507fp-5,   0x1.1111111127e89p-7,
    0x1.6c16c1844b142p-10, 0x1.a01a0129b389dp-13, 0x1.a01999ad9977ap-16, 0x1.71df262cc7895p-19,
    0x1.28adce9de91aap-22, 0x1.ad7f0300eb45ap-26};
// e^r - 1 = r + r^2 P(r)
static constant real expm1_series[] = {0x1p-1,
                                       0x1.5555555555559p-3,
                                       0x1.555555555553ep-5,
                                       0x1.111111110f6aap-7,
                                       0x1.6c16c16c1f166p-10,
                                       0x1.a01a01afe9955p-13,
                                       0x1.a01a017b96a0cp-16,
                                       0x1.71ddf84229c7cp-19,
                                       0x1.27e5365d578ep-22,
                                       0x1.af5ee8083f1cp-26,
                                       0x1.1ee88c5f68257p-29};
// 2^r = 1 + r P(r)
static constant real exp2_series[] = {
    0x1.62e42fefa39efp-1,  0x1.ebfbdff82c5a4p-3,  0x1.c6b08d7049fe6p-5,  0x1.3b2ab6fba007cp-7,
    0x1.5d87fe78cdbabp-10, 0x1.4309130efb06dp-13, 0x1.ffcbfba87e1b2p-17, 0x1.62bfc741147b2p-20,
    0x1.b5267e13452dep-24, 0x1.e61bf88b5ee44p-28, 0x1.e79b3795337cep-32};
// 10^r = 1 + r P(r)
static constant real exp10_series[] = {
    0x1.26bb1bbb55516p+1, 0x1.53524c73cea78p+1,  0x1.0470591de2c28p+1, 0x1.2bd7609fd4e94p+0,
    0x1.1429ffd1f3e05p-1, 0x1.a7ed70a216a38p-3,  0x1.16e4df63442fbp-4, 0x1.41165e0877abap-6,
    0x1.4898b58adece5p-8, 0x1.2f74d4455f942p-10, 0x1.f9951550ae40ep-13};
// sinh x = x + x^3 P(x^2)
static constant real sinh_series[] = {
    0x1.5555555555556p-3, 0x1.11111111110a1p-7,  0x1.a01a01a0291fcp-13, 0x1.71de3a45f71bfp-19,
    0x1.ae6467668e9dp-26, 0x1.611a3a1f02ff5p-33, 0x1.b4cf78fb8461cp-41};
// ln(1 + f) = f + f^2 P(f)
static constant real log_series[] = {
    -0x1.0000000000003p-1, 0x1.555555555551ep-2, -0x1.fffffffffdc7ep-3, 0x1.99999999a118cp-3,
    -0x1.55555556f3ea1p-3, 0x1.249249227c4fp-3,  -0x1.fffffeef04cabp-4, 0x1.c71c71bca4b0ep-4,
    -0x1.9999c9edaad83p-4, 0x1.745d48f9ab4f3p-4, -0x1.55506629e28cbp-4, 0x1.3b0a7a0232cfdp-4,
    -0x1.24dcac4340ad5p-4, 0x1.11dbc0256779cp-4, -0x1.fb70423976c1p-5,  0x1.cf8bf8b344a8dp-5,
    -0x1.d120dbf600a44p-5, 0x1.0b7f4b6fc8249p-4, -0x1.ec2ea50d3f479p-5, 0x1.acfa2778298ffp-6};
// 2 atanh s = 2s + 2/3 s^3 + s^5 P(s^2)
static constant real atanh_series[] = {
    0x1.9999999999b36p-2, 0x1.2492492457171p-2, 0x1.c71c722e7cd31p-3, 0x1.745ce9803a38fp-3,
    0x1.3b1efe8ad469ap-3, 0x1.0f7e2c7b658bfp-3, 0x1.0e534bfc74031p-3};
// sin r = r + r^3 P(r^2)
static constant real sin_series[] = {-0x1.5555555555546p-3,  0x1.111111110f38bp-7,
                                     -0x1.a01a019b6eff7p-13, 0x1.71de34e75c0c2p-19,
                                     -0x1.ae5df30965fd7p-26, 0x1.5d71168d736fdp-33};
// cos r = 1 + r^2 P(r^2)
static constant real cos_series[] = {-0x1p-1,
                                     0x1.5555555555535p-5,
                                     -0x1.6c16c16c13603p-10,
                                     0x1.a01a019ab24dp-16,
                                     -0x1.27e4f6d7eceaep-22,
                                     0x1.1ee935db5e597p-29,
                                     -0x1.8f5957abbe2c1p-37};
// atan t = t + t^3 P(t^2)
static constant real atan_series[] = {
    -0x1.5555555555464p-2,  0x1.9999999985cbep-3,  -0x1.2492491ffb475p-3, 0x1.c71c70b06a2bbp-4,
    -0x1.745d0351ee8bdp-4,  0x1.3b12bea240685p-4,  -0x1.1108f206def2dp-4, 0x1.e17b95df10826p-5,
    -0x1.ad406cfdc9d62p-5,  0x1.7f0ca7a736408p-5,  -0x1.4fa1b4205ac78p-5, 0x1.17b7c5f042384p-5,
    -0x1.a8d9427df1783p-6,  0x1.17e7ab4ad0d96p-6,  -0x1.2f9ad131d237fp-7, 0x1.ff3b6b616495ap-9,
    -0x1.3586b4902abe2p-10, 0x1.dbba585911ad2p-13, -0x1.5aa63ad3c02b8p-16};
// asin s = s + s^3 P(s^2)
static constant real asin_series[] = {
    0x1.5555555555387p-3, 0x1.333333336f8c9p-4, 0x1.6db6db41d1c6dp-5,  0x1.f1c72c6ddc68bp-6,
    0x1.6e89ef6e9bdf6p-6, 0x1.1c6c2850874d6p-6, 0x1.c6f873e56f05fp-7,  0x1.8ee4df736c84bp-7,
    0x1.aab1f78065efp-8,  0x1.40b2ec1e66f8bp-6, -0x1.0af64c931e7fcp-6, 0x1.05cecdc60cff8p-5};
// erf x = x P(x^2)
static constant real erf_series[] = {
    0x1.20dd750429b6dp+0,  -0x1.812746b0379bdp-2,  0x1.ce2f21a040d15p-4,  -0x1.b82ce311fa928p-6,
    0x1.565bccf92b0c6p-8,  -0x1.c02db03dd2e37p-11, 0x1.f9a2baa8ae20cp-14, -0x1.f4ca4d6b652fap-17,
    0x1.b97fd3bbbb2ecp-20, -0x1.5c072663115fap-23, 0x1.d71b0c3c1d9p-27,   -0x1.abae42f0b2a13p-31};
// 1 / f! = 1 + f P(f)
static constant real factorial_series[] = {
    0x1.2788cfc6fb618p-1,   -0x1.4fcf4026af9b8p-1,  -0x1.5815e8fa374b3p-5,  0x1.5512320b8c8fap-3,
    -0x1.59af104832dafp-5,  -0x1.3b4af13c12c35p-7,  0x1.d919b930470d2p-8,   -0x1.3170762685463p-10,
    -0x1.c3705e8aba18fp-13, 0x1.0c9d1b2a7409p-13,   -0x1.527409c8d6edep-16, -0x1.48df375ce2cffp-20,
    0x1.2f3617db6c1dap-20,  -0x1.d0181063bd705p-23, 0x1.20d0ffbb39decp-26};
// a! = sqrt(a) (a / e)^a P(1 / a)
static constant real stirling_series[] = {
    0x1.40d931ff62706p+1,  0x1.abcc42a9d7b8ap-3,   0x1.1d32d727ad094p-7,
    -0x1.b8793785713e6p-8, -0x1.2d87f8f1eb0a8p-11, 0x1.015b3df753352p-9,
    0x1.a4acc04942e3dp-13, -0x1.bdf19730f34adp-10, 0x1.cf469c88d6ec7p-11};
#endif

// The bits of 1 / (2 pi), from 64 places before the point.
static constant ulong turns_per_radian[] = {0x0,
                                            0x28be60db9391054a,
                                            0x7f09d5f47d4d3770,
                                            0x36d8a5664f10e410,
                                            0x7f9458eaf7aef158,
                                            0x6dc91b8e909374b8,
                                            0x1924bba82746487,
                                            0x3f877ac72c4a69cf,
                                            0xba208d7d4baed121,
                                            0x3a671c09ad17df90,
                                            0x4e64758e60d4ce7d,
                                            0x272117e2ef7e4a0e,
                                            0xc7fe25fff7816603,
                                            0xfbcbc462d6829b47,
                                            0xdb4d9fb3c9f2c26d,
                                            0xd3d18fd9a797fa8b,
                                            0x5d49eeb1faf97c5e,
                                            0xcf41ce7de294a4ba,
                                            0x9afed7ec47e35742,
                                            0x1580cc11bf1edaea};
