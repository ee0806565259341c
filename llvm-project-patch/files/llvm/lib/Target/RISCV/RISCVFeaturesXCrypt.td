//===- RISCVFeaturesXCrypt.td - XCrypt features ------------*- tablegen -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The XCrypt vendor extensions, and the options that control their automatic
// selection. The options are features so that they travel with each function,
// through LTO too, and so that the inliner respects an opt-out.
//
//===----------------------------------------------------------------------===//

class HasXCrypt<SubtargetFeature feature>
    : Predicate<"Subtarget->" # !subst("Has", "has", NAME) # "()">,
      AssemblerPredicate<(all_of feature), feature.Desc>;

def FeatureVendorXCryptRot
    : RISCVExtension<1, 0, "Rotate Fused with Exclusive Or">;
def FeatureVendorXCryptSBox
    : RISCVExtension<1, 0, "Byte-Indexed Table Loads">;
def FeatureVendorXCryptXBox
    : RISCVExtension<1, 0, "Bit Gather">;
def FeatureVendorXCryptMulMod
    : RISCVExtension<1, 0, "Multiplication Modulo 65537">;
def FeatureVendorXCryptPTLU
    : RISCVExtension<1, 0, "Parallel Lookups in On-Chip Tables">;
def FeatureVendorXCryptPTLUX
    : RISCVExtension<1, 0, "Parallel Lookups with Exclusive Or",
                     [FeatureVendorXCryptPTLU]>;
// Not part of XCrypt, since it needs vector registers.
def FeatureVendorXCryptVPTLU
    : RISCVExtension<1, 0, "Parallel Lookups on Vector Registers",
                     [FeatureVendorXCryptPTLU, FeatureStdExtZve32x,
                      FeatureStdExtZvl128b]>;
// Not part of XCrypt, which is the set of version 1.0.
def FeatureVendorXCryptWatch
    : RISCVExtension<1, 0, "On-Chip Tables That Follow Their Source",
                     [FeatureVendorXCryptPTLU]>;
def FeatureVendorXCrypt
    : RISCVExtension<1, 0, "General Instructions for Symmetric Ciphers",
                     [FeatureVendorXCryptRot, FeatureVendorXCryptSBox,
                      FeatureVendorXCryptXBox, FeatureVendorXCryptMulMod,
                      FeatureVendorXCryptPTLU, FeatureVendorXCryptPTLUX]>;

def HasVendorXCryptRot : HasXCrypt<FeatureVendorXCryptRot>;
def HasVendorXCryptSBox : HasXCrypt<FeatureVendorXCryptSBox>;
def HasVendorXCryptXBox : HasXCrypt<FeatureVendorXCryptXBox>;
def HasVendorXCryptMulMod : HasXCrypt<FeatureVendorXCryptMulMod>;
def HasVendorXCryptPTLU : HasXCrypt<FeatureVendorXCryptPTLU>;
def HasVendorXCryptPTLUX : HasXCrypt<FeatureVendorXCryptPTLUX>;
def HasVendorXCryptVPTLU : HasXCrypt<FeatureVendorXCryptVPTLU>;
def HasVendorXCryptWatch : HasXCrypt<FeatureVendorXCryptWatch>;

def FeatureCryptoIdioms
    : SubtargetFeature<"crypto-idioms", "ForceCryptoIdioms", "true",
                       "Rewrite cipher idioms even without an XCrypt extension">;
def FeatureNoCryptoIdioms
    : SubtargetFeature<"no-crypto-idioms", "NoCryptoIdioms", "true",
                       "Do not rewrite cipher idioms">;
def FeatureCryptoConstantTime
    : SubtargetFeature<"crypto-constant-time", "CryptoConstantTime", "true",
                       "Move every table lookup on chip, whatever it costs">;
def FeatureNoCryptoArrayBounds
    : SubtargetFeature<"no-crypto-array-bounds", "NoCryptoArrayBounds", "true",
                       "Do not trust the declared bounds of array members">;

def TuneXCryptMulPairs
    : SubtargetFeature<"xcrypt-mul-pairs", "HasMultiplyPairs", "true",
                       "The halves of a product issue together when adjacent">;
