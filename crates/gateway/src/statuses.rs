//! The status that each code has in HTTP and in gRPC.

use playhead_contract::Code;

pub(crate) fn of(code: Code) -> (u16, tonic::Code) {
    use tonic::Code as Grpc;
    match code {
        Code::Validation | Code::InvalidJson | Code::InvalidQuery | Code::InvalidImage | Code::InvalidVideo => {
            (400, Grpc::InvalidArgument)
        }
        Code::Unauthenticated => (401, Grpc::Unauthenticated),
        Code::Forbidden | Code::Csrf | Code::OriginDenied | Code::OriginNotAllowed => (403, Grpc::PermissionDenied),
        Code::NotFound => (404, Grpc::NotFound),
        Code::MethodNotAllowed => (405, Grpc::Unimplemented),
        Code::Timeout => (408, Grpc::DeadlineExceeded),
        Code::Conflict => (409, Grpc::Aborted),
        Code::IdempotencyConflict => (409, Grpc::AlreadyExists),
        Code::LimitReached
        | Code::LegalHold
        | Code::CoversNothing
        | Code::LastAdministrator
        | Code::RestoreUnconfirmed
        | Code::ProjectNotReady
        | Code::NotComparable => (409, Grpc::FailedPrecondition),
        Code::UploadPending => (409, Grpc::Unavailable),
        Code::PayloadTooLarge | Code::ImageTooLarge => (413, Grpc::ResourceExhausted),
        Code::CursorExpired => (410, Grpc::OutOfRange),
        Code::RangeNotSatisfiable => (416, Grpc::OutOfRange),
        Code::UnsupportedEncoding => (415, Grpc::Unimplemented),
        Code::RecordingRejected => (422, Grpc::FailedPrecondition),
        Code::RateLimited => (429, Grpc::Unavailable),
        Code::Internal => (500, Grpc::Internal),
        Code::UploadFailed | Code::EvidenceUnavailable | Code::Unavailable => (503, Grpc::Unavailable),
    }
}

#[cfg(test)]
#[test]
fn grpc_clients_retry_exactly_the_retryable_codes() {
    for &code in Code::ALL {
        assert_eq!(of(code).1 == tonic::Code::Unavailable, code.is_retryable(), "{code}");
    }
}
